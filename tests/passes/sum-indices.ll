; RUN: %opt -passes=asan-gpu-sum-indices -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; The row's part stays out of the loop, and both arrays share the sum.
; CHECK-LABEL: @rows(
; CHECK: [[ROW:%.*]] = mul i64 %i, 7
; CHECK: loop:
; CHECK: [[SUM:%.*]] = add i64 [[ROW]], %j
; CHECK: [[FROM:%.*]] = getelementptr [4 x i8], ptr %p, i64 [[SUM]]
; CHECK: getelementptr i8, ptr [[FROM]], i64 0
; CHECK: [[TO:%.*]] = getelementptr [8 x i8], ptr %q, i64 [[SUM]]
; CHECK: getelementptr i8, ptr [[TO]], i64 8
define amdgpu_kernel void @rows(ptr %p, ptr %q, i64 %i) #0 {
entry:
  %row = getelementptr [7 x i32], ptr %p, i64 %i
  br label %loop
loop:
  %j = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr i32, ptr %row, i64 %j
  %x = load i32, ptr %from
  %next = add i64 %j, 1
  %to = getelementptr [7 x i64], ptr %q, i64 %i, i64 %next
  store i32 %x, ptr %to
  br label %loop
}

; An index that is narrower than a pointer counts as signed.
; CHECK-LABEL: @narrow(
; CHECK-DAG: sext i32 %i to i64
; CHECK-DAG: sext i32 %j to i64
; CHECK-NOT: zext
; CHECK: getelementptr [4 x i8], ptr %p
define amdgpu_kernel void @narrow(ptr %p, i32 %i, i32 %j) #0 {
  %row = getelementptr i32, ptr %p, i32 %i
  %wide = zext nneg i32 %j to i64
  %element = getelementptr i32, ptr %row, i64 %wide
  store i32 0, ptr %element
  ret void
}

; No window could serve this pointer.
; CHECK-LABEL: @parameter(
; CHECK: store i32 0, ptr %element
define void @parameter(ptr %p, i64 %i, i64 %j) #0 {
  %element = getelementptr [7 x i32], ptr %p, i64 %i, i64 %j
  store i32 0, ptr %element
  ret void
}

; The terms that all addresses have are added first, though %k comes later.
; CHECK-LABEL: @common(
; CHECK: [[COMMON:%.*]] = add i64 %n, %k
; CHECK-DAG: add i64 [[COMMON]], %x
; CHECK-DAG: add i64 [[COMMON]], %y
define amdgpu_kernel void @common(ptr %p, ptr %inputs) #0 {
  %n = load i64, ptr %inputs
  %x = load i64, ptr %inputs
  %y = load i64, ptr %inputs
  %k = load i64, ptr %inputs
  %first = getelementptr i8, ptr %p, i64 %n
  %plane = getelementptr i8, ptr %first, i64 %k
  %a = getelementptr i8, ptr %plane, i64 %x
  store i8 0, ptr %a
  %b = getelementptr i8, ptr %plane, i64 %y
  store i8 0, ptr %b
  ret void
}

attributes #0 = { "omptarget-asan" }

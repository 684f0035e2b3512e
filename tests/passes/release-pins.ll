; RUN: %opt -passes=asan-gpu-release-pins -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; The pointer is then seen to come from the kernel's argument.
; CHECK-LABEL: @copy_of_copy(
; CHECK: [[DATA:%.*]] = load ptr, ptr addrspace(1)
; CHECK-NOT: asan_pin
; CHECK: store i32 1, ptr [[DATA]]
define amdgpu_kernel void @copy_of_copy(ptr addrspace(1) %f) #0 {
  %team = alloca [32 x i8], align 8, addrspace(5)
  %thread = alloca [32 x i8], align 8, addrspace(5)
  %flat.team = addrspacecast ptr addrspace(5) %team to ptr
  call void @__omptarget_asan_pin(ptr %flat.team)
  %flat.thread = addrspacecast ptr addrspace(5) %thread to ptr
  call void @__omptarget_asan_pin(ptr %flat.thread)
  call void @llvm.memcpy.p5.p1.i64(ptr addrspace(5) %team, ptr addrspace(1) %f, i64 32, i1 false)
  call void @llvm.memcpy.p5.p5.i64(ptr addrspace(5) %thread, ptr addrspace(5) %team, i64 32, i1 false)
  %member = getelementptr i8, ptr addrspace(5) %thread, i32 24
  %data = load ptr, ptr addrspace(5) %member
  store i32 1, ptr %data
  ret void
}

; An overflow of another variable, which inlining has just shown, must last.
; CHECK-LABEL: @bystander(
; CHECK-NOT: %view = alloca
; CHECK: store i32 1, ptr addrspace(5) %beyond
define void @bystander(ptr %p) #0 {
  %view = alloca [2 x ptr], addrspace(5)
  %scalar = alloca i32, addrspace(5)
  %flat.view = addrspacecast ptr addrspace(5) %view to ptr
  call void @__omptarget_asan_pin(ptr %flat.view)
  store ptr %p, ptr addrspace(5) %view
  %data = load ptr, ptr addrspace(5) %view
  store i32 0, ptr %data
  %beyond = getelementptr i32, ptr addrspace(5) %scalar, i32 1
  store i32 1, ptr addrspace(5) %beyond
  ret void
}

; The unused load still gets its check.
; CHECK-LABEL: @through_table(
; CHECK-NOT: alloca
; CHECK: %unused = load i32, ptr %in
; CHECK: store i32 7, ptr %out
define void @through_table(ptr %in, ptr %out, i1 %more, i1 %taken) #0 {
entry:
  %numbers = alloca [2 x i32], addrspace(5)
  %table = alloca [1 x ptr addrspace(5)], addrspace(5)
  %flat.numbers = addrspacecast ptr addrspace(5) %numbers to ptr
  call void @__omptarget_asan_pin(ptr %flat.numbers)
  %flat.table = addrspacecast ptr addrspace(5) %table to ptr
  call void @__omptarget_asan_pin(ptr %flat.table)
  br label %loop
loop:
  %dead = phi ptr addrspace(5) [ null, %entry ], [ %dead.too, %latch ]
  br i1 %taken, label %body, label %latch
body:
  store ptr addrspace(5) %numbers, ptr addrspace(5) %table
  %unused = load i32, ptr %in
  %second = getelementptr i8, ptr addrspace(5) %numbers, i32 4
  store i32 %unused, ptr addrspace(5) %second
  store i32 7, ptr addrspace(5) %numbers
  %row = load ptr addrspace(5), ptr addrspace(5) %table
  %first = load i32, ptr addrspace(5) %row
  store i32 %first, ptr %out
  br label %latch
latch:
  %dead.too = phi ptr addrspace(5) [ %dead, %loop ], [ %numbers, %body ]
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @kept(
; CHECK-NEXT: %beyond = alloca
; CHECK-NEXT: %before = alloca
; CHECK-NEXT: %indexed = alloca
; CHECK-NEXT: %overfilled = alloca
; CHECK-NEXT: %stored = alloca
; CHECK-NEXT: %passed = alloca
; CHECK-NEXT: %numbers = alloca
; CHECK-COUNT-7: call void @__omptarget_asan_pin
define void @kept(ptr %out, i32 %i) #0 {
  %beyond = alloca [2 x ptr], addrspace(5)
  %before = alloca [2 x ptr], addrspace(5)
  %indexed = alloca [2 x ptr], addrspace(5)
  %overfilled = alloca [2 x ptr], addrspace(5)
  %stored = alloca [2 x ptr], addrspace(5)
  %passed = alloca [2 x ptr], addrspace(5)
  %numbers = alloca [2 x i64], addrspace(5)
  %flat.beyond = addrspacecast ptr addrspace(5) %beyond to ptr
  call void @__omptarget_asan_pin(ptr %flat.beyond)
  %flat.before = addrspacecast ptr addrspace(5) %before to ptr
  call void @__omptarget_asan_pin(ptr %flat.before)
  %flat.indexed = addrspacecast ptr addrspace(5) %indexed to ptr
  call void @__omptarget_asan_pin(ptr %flat.indexed)
  %flat.overfilled = addrspacecast ptr addrspace(5) %overfilled to ptr
  call void @__omptarget_asan_pin(ptr %flat.overfilled)
  %flat.stored = addrspacecast ptr addrspace(5) %stored to ptr
  call void @__omptarget_asan_pin(ptr %flat.stored)
  %flat.passed = addrspacecast ptr addrspace(5) %passed to ptr
  call void @__omptarget_asan_pin(ptr %flat.passed)
  %flat.numbers = addrspacecast ptr addrspace(5) %numbers to ptr
  call void @__omptarget_asan_pin(ptr %flat.numbers)
  %last = getelementptr i8, ptr addrspace(5) %beyond, i32 9
  %a = load ptr, ptr addrspace(5) %last
  %first = getelementptr i8, ptr addrspace(5) %before, i32 -8
  %b = load ptr, ptr addrspace(5) %first
  %any = getelementptr ptr, ptr addrspace(5) %indexed, i32 %i
  %c = load ptr, ptr addrspace(5) %any
  call void @llvm.memset.p5.i64(ptr addrspace(5) %overfilled, i8 0, i64 17, i1 false)
  %d = load ptr, ptr addrspace(5) %overfilled
  store ptr addrspace(5) %stored, ptr %out
  %e = load ptr, ptr addrspace(5) %stored
  call void @use(ptr addrspace(5) %passed)
  %f = load ptr, ptr addrspace(5) %passed
  call void @llvm.memcpy.p5.p0.i64(ptr addrspace(5) %numbers, ptr %out, i64 16, i1 false)
  %g = load i64, ptr addrspace(5) %numbers
  ret void
}

declare void @use(ptr addrspace(5))
declare void @__omptarget_asan_pin(ptr)

attributes #0 = { "omptarget-asan" }

; RUN: %opt -passes=asan-gpu-expose-indices -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @signed(
; CHECK-NEXT: [[LOW:%.*]] = trunc i64 %i to i32
; CHECK-NEXT: [[SUM:%.*]] = add i32 [[LOW]], -2
; CHECK-NEXT: [[WIDE:%.*]] = sext i32 [[SUM]] to i64
; CHECK-NEXT: [[BYTES:%.*]] = shl i64 [[WIDE]], 3
; CHECK-NEXT: getelementptr i8, ptr %p, i64 [[BYTES]]
define ptr @signed(ptr %p, i64 %i) #0 {
  %high = shl i64 %i, 32
  %sum = add i64 %high, -8589934592
  %bytes = ashr i64 %sum, 29
  %element = getelementptr i8, ptr %p, i64 %bytes
  ret ptr %element
}

; CHECK-LABEL: @unsigned(
; CHECK-NEXT: [[LOW:%.*]] = trunc i64 %i to i32
; CHECK-NEXT: [[SUM:%.*]] = add i32 [[LOW]], 1
; CHECK-NEXT: [[WIDE:%.*]] = zext i32 [[SUM]] to i64
; CHECK-NEXT: [[BYTES:%.*]] = shl i64 [[WIDE]], 2
; CHECK-NEXT: getelementptr i8, ptr %p, i64 [[BYTES]]
define ptr @unsigned(ptr %p, i64 %i) #0 {
  %scaled = shl i64 %i, 2
  %sum = add i64 %scaled, 4
  %bytes = and i64 %sum, 17179869180
  %element = getelementptr i8, ptr %p, i64 %bytes
  ret ptr %element
}

; The constant has a low bit that the shift keeps.
; CHECK-LABEL: @fraction(
; CHECK-NOT: trunc
; CHECK: getelementptr i8, ptr %p, i64 %bytes
define ptr @fraction(ptr %p, i64 %i) #0 {
  %high = shl i64 %i, 32
  %sum = add i64 %high, 2147483648
  %bytes = ashr i64 %sum, 29
  %element = getelementptr i8, ptr %p, i64 %bytes
  ret ptr %element
}

; An unrolled counter's copies share one cast. Only the bits prove that there is
; no carry: a flag does not.
; CHECK-LABEL: @unrolled(
; CHECK: [[WIDE:%.*]] = zext i32 %first to i64
; CHECK: getelementptr i8, ptr %p, i64 [[WIDE]]
; CHECK: [[NEXT:%.*]] = add i64 [[WIDE]], 15
; CHECK: getelementptr i8, ptr %p, i64 [[NEXT]]
; CHECK: getelementptr i8, ptr %p, i64 %wide.claimed
define void @unrolled(ptr %p, i32 %i) #0 {
  %first = shl i32 %i, 4
  %wide.first = zext i32 %first to i64
  %a = getelementptr i8, ptr %p, i64 %wide.first
  %last = or i32 %first, 15
  %wide.last = zext i32 %last to i64
  %b = getelementptr i8, ptr %p, i64 %wide.last
  %claimed = or disjoint i32 %first, 16
  %wide.claimed = zext i32 %claimed to i64
  %c = getelementptr i8, ptr %p, i64 %wide.claimed
  ret void
}

attributes #0 = { "omptarget-asan" }

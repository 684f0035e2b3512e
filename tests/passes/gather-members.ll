; RUN: %opt -passes=asan-gpu-gather-members,dce -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @lambda(
; CHECK-NEXT: %in = load ptr, ptr %f
; CHECK-NEXT: [[SECOND:%.*]] = getelementptr i8, ptr %f, i64 8
; CHECK-NEXT: %out = load ptr, ptr [[SECOND]]
; CHECK-NEXT: [[THIRD:%.*]] = getelementptr i8, ptr %f, i64 16
; CHECK-NEXT: %step = load i32, ptr [[THIRD]]
; CHECK-NEXT: %from =
define amdgpu_kernel void @lambda(ptr noalias %f, ptr noalias %other, i64 %i) #0 {
  %in = load ptr, ptr %f
  %from = getelementptr i32, ptr %in, i64 %i
  %value = load i32, ptr %from
  %second = getelementptr i8, ptr %f, i64 8
  %out = load ptr, ptr %second
  store i32 %value, ptr %other
  %third = getelementptr i8, ptr %f, i64 16
  %step = load i32, ptr %third
  store i32 %step, ptr %out
  ret void
}

; None passes a store that may change it, a barrier, or a call that may not return.
; CHECK-LABEL: @obstacles(
; CHECK: store
; CHECK: %b = load
; CHECK: barrier
; CHECK: %c = load
; CHECK: @wait
; CHECK: %d = load
define amdgpu_kernel void @obstacles(ptr %f, ptr %out) #0 {
  %a = load i32, ptr %f
  store i32 %a, ptr %out
  %b = load i32, ptr %f
  call void @llvm.amdgcn.s.barrier()
  %c = load i32, ptr %f
  call void @wait()
  %d = load i32, ptr %f
  call void @use(i32 %b, i32 %c, i32 %d)
  ret void
}
declare void @wait() memory(none)
declare void @use(i32, i32, i32)

attributes #0 = { "omptarget-asan" }

; RUN: %opt -passes=asan-gpu-insert-checks -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; All lanes get one answer from the hook, so the load can stay scalar.
; CHECK-LABEL: @counter(
; CHECK: call <3 x i64> @__omptarget_asan_check(
; CHECK: call i64 @llvm.amdgcn.readfirstlane.i64(
define amdgpu_kernel void @counter(ptr addrspace(1) %p) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %element = getelementptr i64, ptr addrspace(1) %p, i64 %i
  %next = load i64, ptr addrspace(1) %element
  br label %loop
}

; A flat address may be on the stack, where each lane has bytes of its own.
; CHECK-LABEL: @stack(
; CHECK-NOT: readfirstlane
; CHECK: ret void
define amdgpu_kernel void @stack(i1 %which) #0 {
  %a = alloca i64, addrspace(5)
  %b = alloca i64, addrspace(5)
  %either = select i1 %which, ptr addrspace(5) %a, ptr addrspace(5) %b
  %flat = addrspacecast ptr addrspace(5) %either to ptr
  %x = load i64, ptr %flat, !asan.fallback !{}
  ret void
}

attributes #0 = { "omptarget-asan" }

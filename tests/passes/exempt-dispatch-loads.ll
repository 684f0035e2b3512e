; RUN: %opt -passes=asan-gpu-exempt-dispatch-loads -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; CHECK: %size = load {{.*}} !nosanitize
; CHECK: %p = load {{.*}} !nosanitize
; CHECK: %data = load i32, ptr %p, align 4{{$}}
define amdgpu_kernel void @kernel(ptr addrspace(4) byref(ptr) %argument) {
  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %size = load i16, ptr addrspace(4) %packet
  %p = load ptr, ptr addrspace(4) %argument
  %data = load i32, ptr %p
  ret void
}

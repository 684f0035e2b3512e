; RUN: %opt -passes=asan-gpu-relax-occupancy -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; CHECK: define amdgpu_kernel void @kernel() {
define amdgpu_kernel void @kernel() "amdgpu-waves-per-eu"="8,8" {
  ret void
}

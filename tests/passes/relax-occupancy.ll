; RUN: %opt -passes=asan-gpu-relax-occupancy -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; CHECK: define amdgpu_kernel void @kernel() {
define amdgpu_kernel void @kernel() "amdgpu-waves-per-eu"="8,8" {
  ret void
}

; CHECK: define amdgpu_kernel void @cdna() #[[CDNA:.*]] {
; CHECK: attributes #[[CDNA]] = { "amdgpu-num-sgpr"="100" "target-cpu"="gfx90a" }
define amdgpu_kernel void @cdna() "target-cpu"="gfx90a" {
  ret void
}

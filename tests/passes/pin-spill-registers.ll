; RUN: %opt -passes=asan-gpu-pin-spill-registers -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; CHECK: define amdgpu_kernel void @optimized() [[PINNED:#[0-9]+]] {
define amdgpu_kernel void @optimized() {
  ret void
}

; CHECK: define void @unoptimized() [[FREE:#[0-9]+]] {
define void @unoptimized() noinline optnone {
  ret void
}

; CHECK: attributes [[PINNED]] = { "amdgpu-prealloc-sgpr-spill-vgprs" }
; CHECK: attributes [[FREE]] = { noinline optnone }

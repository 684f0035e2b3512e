; RUN: %opt -passes=asan-gpu-pin-spill-registers -S %s | FileCheck %s
; RUN: %opt -passes=asan-gpu-pin-spill-registers %s | llc -mcpu=gfx942 | FileCheck %s --check-prefix=ISA

target triple = "amdgcn-amd-amdhsa"

; CHECK: @llvm.compiler.used = {{.*}} [ptr @uses_all_registers]

; CHECK: define amdgpu_kernel void @optimized() [[PINNED:#[0-9]+]] {
define amdgpu_kernel void @optimized() {
  ret void
}

; CHECK: define void @unoptimized() [[FREE:#[0-9]+]] {
define void @unoptimized() noinline optnone {
  ret void
}

; CHECK: define void @few_registers() [[FEW:#[0-9]+]] {
define void @few_registers() "amdgpu-waves-per-eu"="8,8" {
  ret void
}

define internal void @__omptarget_asan_check() norecurse {
  ret void
}

define internal void @uses_all_registers() norecurse {
  call void asm sideeffect "", "~{v[0:31]},~{v[32:63]},~{a0},~{s[0:31]},~{s[36:67]},~{s[68:99]}"()
  ret void
}

; ISA-LABEL: spills_across_call:
; ISA: v_writelane_b32 [[PINNED:v[0-9]+]]
; ISA: s_swappc_b64
; ISA: v_readlane_b32 {{.*}}, [[PINNED]]
define amdgpu_kernel void @spills_across_call() {
  %scalar = call i32 asm sideeffect "", "=s"()
  call void asm sideeffect "", "~{s[0:31]},~{s[36:67]},~{s[68:99]},~{s34},~{s35},~{s33},~{s100},~{s101}"()
  call void @uses_all_registers()
  call void @__omptarget_asan_check()
  call void asm sideeffect "", "s"(i32 %scalar)
  ret void
}

; CHECK: attributes [[PINNED]] = { "amdgpu-prealloc-sgpr-spill-vgprs" }
; CHECK: attributes [[FREE]] = { noinline optnone }
; CHECK: attributes [[FEW]] = { "amdgpu-waves-per-eu"="8,8" }

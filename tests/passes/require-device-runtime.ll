; RUN: not %opt -passes=asan-gpu-require-device-runtime -disable-output %s 2>&1 | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; CHECK: error: LLVM {{.*}} has no OpenMP device runtime for 'gfx1200'
define amdgpu_kernel void @kernel() "target-cpu"="gfx1200" {
  call void @__kmpc_target_init()
  ret void
}

declare void @__kmpc_target_init()

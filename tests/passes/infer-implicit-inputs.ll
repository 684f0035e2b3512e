; RUN: %opt -passes=asan-gpu-infer-implicit-inputs -S %s | FileCheck %s \
; RUN:   --implicit-check-not=amdgpu-no-workitem-id-x

target triple = "amdgcn-amd-amdhsa"

; CHECK: define amdgpu_kernel void @kernel() [[KERNEL:#[0-9]+]]
; CHECK: attributes [[KERNEL]] = {{.*}} "amdgpu-no-hostcall-ptr"
define amdgpu_kernel void @kernel() "amdgpu-no-workitem-id-x" {
  call void @__asan_load4(i64 0)
  ret void
}

define weak_odr void @__asan_load4(i64 %address) {
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  store volatile i32 %thread, ptr null
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"omptarget-asan-per-file", i32 1}

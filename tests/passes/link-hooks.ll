; RUN: %opt -passes=asan-gpu-link-hooks -S %s | FileCheck %s \
; RUN:   --implicit-check-not=__omptarget_asan_allocate --implicit-check-not=sanitize_address \
; RUN:   --implicit-check-not=amdgpu-no-implicitarg-ptr

target triple = "amdgcn-amd-amdhsa"

; CHECK: define internal void @__omptarget_asan_free({{.*}}) [[HOOK:#[0-9]+]]
; CHECK: attributes [[HOOK]] = {{.*}} "amdgpu-no-hostcall-ptr" {{.*}} "target-cpu"="gfx1100"
define void @f() sanitize_address "amdgpu-no-implicitarg-ptr" "target-cpu"="gfx1100" {
  call void @__omptarget_asan_free(i64 0, i32 0, i64 0)
  ret void
}

declare void @__omptarget_asan_free(i64, i32, i64)

; RUN: %opt -passes=asan-gpu-prepare-link -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; CHECK: @__omptarget_asan_has_launch = hidden {{.*}} constant i8 1
; CHECK: define void @checked() [[CHECKED:#[0-9]+]] {
define void @checked() "omptarget-asan" {
  ret void
}

; CHECK: define void @opted_out() {
define void @opted_out() {
  ret void
}

; CHECK: define void @__kmpc_entry() [[CHECKED]] {
define void @__kmpc_entry() {
  call void @helper()
  call ptr @malloc(i64 8)
  ret void
}

; CHECK: define internal void @helper() [[CHECKED]] {
define internal void @helper() {
  ret void
}

; CHECK: declare {{.*}}ptr @malloc(
define ptr @malloc(i64 %size) {
  ret ptr null
}

; CHECK: attributes [[CHECKED]] = { sanitize_address "omptarget-asan" }
; CHECK: !"omptarget-asan-no-malloc"

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"omptarget-asan", i32 1}

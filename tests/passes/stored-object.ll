; What object format 1 looks like. Users keep object files, so every release
; must link this one, with its checks and its variable's name.
; RUN: %opt -passes='lto<O2>' -S %s | FileCheck %s
; RUN: sed 's/"omptarget-asan", i32 1/"omptarget-asan", i32 2/' %s | not %opt -passes='lto<O2>' -S 2>&1 | FileCheck %s --check-prefix=NEWER

; CHECK: c"\02\00\00\00\07\00\00\00list\00a.c\00"
; CHECK: @__omptarget_asan_image = protected
; CHECK: define protected amdgpu_kernel void @kernel(
; CHECK-NOT: @__omptarget_asan_pin
; CHECK: call void @__omptarget_asan_report(
; CHECK: define internal void @__omptarget_asan_report(
; NEWER: error: an input was compiled by a newer omptarget-asan (object format 2)

target triple = "amdgcn-amd-amdhsa"

define protected amdgpu_kernel void @kernel(i64 %i) "omptarget-asan" "target-cpu"="gfx90a" {
  %list = alloca [4 x i32], addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %list to ptr
  %element = getelementptr i32, ptr %flat, i64 %i
  store i32 1, ptr %element
  call void @__omptarget_asan_pin(ptr %flat), !omptarget_asan.variable !2
  ret void
}

declare void @__omptarget_asan_pin(ptr nocapture) memory(argmem: readwrite, inaccessiblemem: readwrite)

!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"omptarget-asan", i32 1}
!1 = !{i32 7, !"omptarget-asan-lds", i32 0}
!2 = !{i32 2, !"list", !"a.c", i32 7}

; RUN: %opt -passes='asan-gpu-races-mark-accesses,function(asan-gpu-races-prune),asan-gpu-races-mark-order' \
; RUN:   -S %s -o %t.ll
; RUN: FileCheck %s --check-prefix=MARKED < %t.ll
; RUN: %opt -passes=asan-gpu-races-plan,asan-gpu-races-check-device -S %t.ll | FileCheck %s

target datalayout = "p3:32:32-p5:32:32-A5-G1"
target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [64 x i32] poison

; The stack needs no marker, and an update needs one.
; MARKED-LABEL: @kernel(
; MARKED-NOT: mark_access
; MARKED: store i32 0, ptr addrspace(5) %own
; MARKED-NEXT: mark_access(ptr %in, i64 4, i64 0, i32 0,
; MARKED: mark_access(ptr addrspacecast {{.*}} @tile {{.*}}, i32 4, i32 2,
; MARKED: @llvm.amdgcn.s.barrier()
; MARKED-NEXT: mark_order(i32 4,
; MARKED-NEXT: mark_access(ptr addrspacecast {{.*}} @tile {{.*}}, i64 0, i32 0,
; MARKED-NOT: mark_access
; MARKED: mark_access(ptr %out, i64 4, i64 0, i32 1,
; MARKED-NEXT: store i32 %sum

; No write meets the read of the tile. The read of %in is only checked in the
; version for a launch in which it may be %out.
; CHECK-LABEL: @kernel(
; CHECK: @__omptarget_asan_race_access({{.*}}, i32 4, i32 2,
; CHECK-NOT: @__omptarget_asan_race_access
; CHECK: @__omptarget_asan_race_access({{.*}}, i32 513, i32 6,
; CHECK: @__omptarget_asan_race_access({{.*}}, i32 256, i32 0,
; CHECK: call void asm sideeffect "s_endpgm"
define amdgpu_kernel void @kernel(ptr %in, ptr %out) "omptarget-asan" {
  %own = alloca i32, addrspace(5)
  store i32 0, ptr addrspace(5) %own
  %given = load i32, ptr %in
  store i32 %given, ptr addrspace(3) @tile
  call void @llvm.amdgcn.s.barrier()
  %shared = load i32, ptr addrspace(3) @tile
  %old = load i32, ptr %out
  %sum = add i32 %old, %shared
  store i32 %sum, ptr %out
  ret void
}

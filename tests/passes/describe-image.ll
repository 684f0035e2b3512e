; RUN: %opt -passes=asan-gpu-describe-image -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; The symbol keeps its size, which must equal the host's.
; CHECK: @table.padded = private addrspace(1) global <{ [32 x i8], [3 x i32], [52 x i8] }>
; CHECK: @unlabelled = addrspace(1) global i32 0
; CHECK: @__omptarget_asan_image = protected {{.*}} { i32 {{[0-9]+}}, i32 1, i64 1, {{.*}} i64 12, i64 32,
; CHECK: @table = protected alias [3 x i32], getelementptr inbounds (i8, ptr addrspace(1) @table.padded, i64 32)
@table = protected addrspace(1) global [3 x i32] [i32 1, i32 2, i32 3], !omptarget_asan.variable !0
@unlabelled = addrspace(1) global i32 0

define void @uses_heap() {
  call void @__omptarget_asan_free()
  ret void
}

declare void @__omptarget_asan_free()

!0 = !{i32 0, !"table", !"a.c", i32 1}

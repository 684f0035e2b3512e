; REQUIRES: llvm-22
; RUN: %opt -passes=asan-gpu-wrap-parallel-regions -S %s | FileCheck %s

target datalayout = "A5-p5:32:32"
target triple = "amdgcn-amd-amdhsa"

declare void @__kmpc_parallel_60(ptr, i32, i32, i32, i32, ptr, ptr, ptr, i64, i32)

; The list of captures stays on the stack, and what it leads to does not.
; CHECK-LABEL: @orphan(
; CHECK:         %list = alloca
; CHECK:         %captured = call align 16 ptr @__kmpc_alloc_shared(i64 4)
; CHECK:         store i32 7, ptr %captured
; CHECK:         call void @__kmpc_parallel_60({{.*}} ptr @body, ptr @body_wrapper,
; CHECK:         call void @__kmpc_free_shared(ptr %captured, i64 4)
define void @orphan() {
  %list = alloca ptr, addrspace(5)
  %captured = alloca i32, addrspace(5)
  %flat.list = addrspacecast ptr addrspace(5) %list to ptr
  %flat = addrspacecast ptr addrspace(5) %captured to ptr
  store i32 7, ptr addrspace(5) %captured
  store ptr %flat, ptr %flat.list
  call void @__kmpc_parallel_60(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @body, ptr null, ptr %flat.list, i64 1, i32 0)
  ret void
}

define internal void @body(ptr %thread, ptr %zero, ptr %captures) {
  ret void
}

; CHECK-LABEL: @body_wrapper(
; CHECK:         call void @__kmpc_get_shared_variables(
; CHECK:         call void @body(

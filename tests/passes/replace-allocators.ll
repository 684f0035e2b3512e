; RUN: %opt -passes=asan-gpu-replace-allocators -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; CHECK: c"\01\00\00\00\03\00\00\00tile\00a.c\00"
; CHECK-LABEL: @f(
; CHECK-NEXT: [[BLOCK:%.*]] = call ptr @__omptarget_asan_allocate(i64 8, i64 0,
; CHECK-NEXT: call ptr @__omptarget_asan_allocate(i64 16, i64 ptrtoint (ptr addrspace(1) @asan.variable
; CHECK-NEXT: [[ADDRESS:%.*]] = ptrtoint ptr [[BLOCK]]
; CHECK-NEXT: call void @__omptarget_asan_free(i64 [[ADDRESS]],
define ptr @f() {
  %block = call ptr @malloc(i64 8)
  %tile = call ptr @__kmpc_alloc_shared(i64 16), !omptarget_asan.variable !0
  call void @free(ptr %block)
  ret ptr @free
}

declare ptr @malloc(i64)
declare ptr @__kmpc_alloc_shared(i64)
; Its address is taken.
; CHECK: define internal void @free(
; CHECK: call void @__omptarget_asan_free(
declare void @free(ptr)

!0 = !{i32 1, !"tile", !"a.c", i32 3}

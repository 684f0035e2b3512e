; RUN: %opt -passes=asan-gpu-supply-libc -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @f(
; CHECK-NEXT: call void @llvm.memmove.p0.p0.i64(ptr %to, ptr %from, i64 8,
; CHECK-NEXT: call void @llvm.memset.p0.i64(ptr %to, i8 1, i64 4,
; CHECK-NEXT: ret ptr %to
define ptr @f(ptr %to, ptr %from) {
  call ptr @memmove(ptr %to, ptr %from, i64 8)
  %result = call ptr @memset(ptr %to, i32 257, i64 4)
  ret ptr %result
}

declare ptr @memmove(ptr, ptr, i64)
declare ptr @memset(ptr, i32, i64)

; CHECK: define internal void @__cxa_pure_virtual(
; CHECK-NEXT: call void @llvm.trap()
declare void @__cxa_pure_virtual()

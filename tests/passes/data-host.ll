; RUN: %opt -passes=asan-gpu-data-check-host -S %s | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: define void @copy({{.*}} prefix
; CHECK: call void @__omptarget_asan_host_enter(
; CHECK: call i64 @__omptarget_asan_host_read(ptr %from, i64 4, i32 0)
; CHECK: [[MASK:%.*]] = phi i64
; CHECK: call void @__omptarget_asan_host_write(ptr %to, i64 4, i32 0, i64 [[MASK]],
; CHECK: call void @__omptarget_asan_host_expose(ptr %to, i64 -1,
; CHECK: call void @library(ptr %to)
; CHECK: call void @__omptarget_asan_host_return()
; CHECK-NOT: expose
; CHECK: call i64 @strlen(
define void @copy(ptr %to, ptr %from) "omptarget-asan-data" {
  %value = load i32, ptr %from
  store i32 %value, ptr %to
  call void @library(ptr %to)
  %length = call i64 @strlen(ptr %from)
  ret void
}

declare void @library(ptr)
declare i64 @strlen(ptr)

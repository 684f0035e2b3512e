; RUN: %opt -passes=asan-gpu-races-check-host -S %s | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: define void @defer(
; CHECK: call void @__omptarget_asan_host_race_defer()
; CHECK: call i32 @__kmpc_omp_task(
; CHECK: call void @__omptarget_asan_host_race_await()
; CHECK: call void @__omptarget_asan_host_race_access(ptr %data, i64 4, i32 1)
; CHECK-NOT: race_access
; CHECK: call void @__omptarget_asan_host_race_free(ptr %data)
define void @defer(ptr %data) sanitize_address {
  %own = alloca i32
  %task = call ptr @__kmpc_omp_target_task_alloc()
  call i32 @__kmpc_omp_task(ptr null, i32 0, ptr %task)
  store i32 1, ptr %data
  store i32 1, ptr %own
  call void @free(ptr %data)
  ret void
}

declare ptr @__kmpc_omp_target_task_alloc()
declare i32 @__kmpc_omp_task(ptr, i32, ptr)
declare void @free(ptr)

; RUN: %opt -passes=asan-gpu-prepare-host-code -S %s | FileCheck %s

target triple = "x86_64-pc-linux-gnu"

; CHECK: @omptarget_asan.witness = internal constant ptr @__omptarget_asan_requires
; CHECK-LABEL: @f(
; CHECK: call ptr @__omptarget_asan_filter_free(ptr %p)
; CHECK: [[FILTERED:%.*]] = phi ptr
; CHECK: call void @free(ptr [[FILTERED]])
; CHECK: call i32 @__omptarget_asan_set_poison(ptr %q, i64 8, i32 1)
define void @f(ptr %p, ptr %q) {
  call void @__tgt_target_kernel()
  call void @free(ptr nonnull %p)
  call void @__asan_poison_memory_region(ptr %q, i64 8)
  ret void
}

declare void @__tgt_target_kernel()
declare void @free(ptr)
declare void @__asan_poison_memory_region(ptr, i64)

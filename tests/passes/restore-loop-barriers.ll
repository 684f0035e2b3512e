; RUN: %opt -passes=asan-gpu-restore-loop-barriers -S %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

declare void @__kmpc_for_static_loop_4u(ptr, ptr, ptr, i32, i32, i32, i8)
declare void @__kmpc_barrier(ptr, i32)

; The first loop gets its barrier, the second says nowait, and the region's end
; serves the third.
; CHECK-LABEL: @region..omp_par(
; CHECK-NEXT:    call void @__kmpc_for_static_loop_4u
; CHECK-NEXT:    icmp ugt i32 %threads, 1
; CHECK:         call void @__kmpc_barrier(ptr %ident,
; CHECK:         call void @__kmpc_for_static_loop_4u
; CHECK-NEXT:    call void @__kmpc_for_static_loop_4u
; CHECK-NEXT:    ret void
define void @region..omp_par(ptr %ident, ptr %body, i32 %threads) {
  call void @__kmpc_for_static_loop_4u(ptr %ident, ptr %body, ptr null, i32 8, i32 %threads, i32 0, i8 0)
  call void @__kmpc_for_static_loop_4u(ptr %ident, ptr %body, ptr null, i32 8, i32 %threads, i32 0, i8 0) "omptarget-asan-nowait"
  call void @__kmpc_for_static_loop_4u(ptr %ident, ptr %body, ptr null, i32 8, i32 %threads, i32 0, i8 0)
  ret void
}

; CHECK-LABEL: @orphan(
; CHECK:         call void @__kmpc_barrier
define void @orphan(ptr %ident, ptr %body, i32 %threads) {
  call void @__kmpc_for_static_loop_4u(ptr %ident, ptr %body, ptr null, i32 8, i32 %threads, i32 0, i8 0)
  ret void
}

; Without the repair, an inlined region gets the answer from outside it.
; RUN: %opt -passes=openmp-opt-cgscc -S %s | FileCheck %s --check-prefixes=CHECK,KEPT
; RUN: %opt -passes=openmp-opt-cgscc -omptarget-asan-skip-repairs=keep-queries -S %s \
; RUN:   | FileCheck %s

@threads = internal global i32 1

define internal i32 @omp_get_num_threads() noinline {
  %count = load i32, ptr @threads
  ret i32 %count
}

; CHECK-LABEL: @kernel(
; CHECK:         call i32 @omp_get_num_threads
; CHECK:         store i32 64, ptr @threads
; KEPT-NEXT:     call i32 @omp_get_num_threads
; CHECK-NOT:     call
; CHECK:         ret
define i32 @kernel() {
  %outside = call i32 @omp_get_num_threads()
  store i32 64, ptr @threads
  %inside = call i32 @omp_get_num_threads()
  %sum = add i32 %outside, %inside
  ret i32 %sum
}

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp", i32 51}

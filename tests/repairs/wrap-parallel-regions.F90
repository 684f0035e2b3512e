! Without the repair, the parallel regions of a generic-mode kernel are skipped.
! REQUIRES: flang
! LEVELS: -O0 -O2
! RUN: %build_plain && %run
! RUN: %build -fsanitize-address-gpu-checks=all && %run
! RUN: %fails %run overflow 2>&1 | FileCheck %s
! RUN: %llvm_bin/flang -J %t.modules -I%S/../support -fopenmp --offload-arch=%arch -nogpulib \
! RUN:   --offload-device-only -S -emit-llvm %s -o - | FileCheck %s --check-prefix=STOCK
! STOCK: call void @__kmpc_parallel_60({{.*}}omp_par{{[.0-9]*}}, ptr null,

#include "Test.fi"

module mirrors
contains
  subroutine reverse(n, from, to)
    !$omp declare target
    integer :: n, from(n), to(n), i, spare(n)
    !$omp parallel do
    do i = 1, n
      spare(i) = from(n + 1 - i)
    end do
    to = spare
  end subroutine
end module

program generic
  use mirrors
  use test
  integer, parameter :: n = 200
  integer :: i, team, extra, tile(n), out(n, 3)
  extra = bug('overflow')
  !$omp target teams distribute private(tile) map(from: out)
  do team = 1, 3
    !$omp parallel do
    do i = 1, n + extra
      tile(i) = i * team
      ! CHECK: ERROR: AddressSanitizer: shared-buffer-overflow
      ! CHECK: #0 {{.*}} in generic {{.*}}.F90:[[#@LINE-2]]:
      ! CHECK: variable 'tile'
    end do
    call reverse(n, tile, out(:, team))
    !$omp parallel do
    do i = 1, n
      out(i, team) = out(i, team) + tile(i)
    end do
  end do
  EXPECT(all(out(:, 3) == 3 * (n + 1)))

  ! With just one region inside, every thread would count.
  !$omp target teams distribute map(out)
  do team = 1, 3
    !$omp atomic
    out(1, team) = out(1, team) + 1
    !$omp parallel do
    do i = 2, n
      out(i, team) = 0
    end do
  end do
  EXPECT(sum(out(:, 2)) == 2 * (n + 1) + 1)
end program

! Without the repair, the second loop begins before the first has ended.
! REQUIRES: flang
! ARCHS: gfx90a
! LEVELS: -O0 -O2
! RUN: %build_plain && %run
! RUN: %build && %run
! RUN: %build_plain %skip_in_link=restore-loop-barriers && not %run

#include "Test.fi"

program barriers
  use test
  integer, parameter :: n = 256
  integer :: i, k, first(n), second(n)
  first = 0
  !$omp target map(to: first) map(from: second)
  !$omp parallel num_threads(n)
  !$omp do
  do i = 1, n
    do k = 1, 10 * i
      first(i) = mod(first(i) + k, 1009)
    end do
    first(i) = first(i) + 1
  end do
  !$omp do
  do i = 1, n
    second(i) = first(n + 1 - i)
  end do
  !$omp end parallel
  !$omp end target
  EXPECT(all(second == [(mod(5 * i * (10 * i + 1), 1009) + 1, i = n, 1, -1)]))
end program

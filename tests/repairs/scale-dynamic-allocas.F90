! Without the repair, automatic arrays lie outside the stack.
! REQUIRES: flang
! ARCHS: gfx90a gfx1100
! LEVELS: -O0 -O2
! RUN: %build_plain && %run
! RUN: %build && %run
! RUN: %build_plain %skip_in_link=scale-dynamic-allocas && not --crash %run

#include "Test.fi"

module smoothing
contains
  real function total(n, seed)
    !$omp declare target
    integer :: n, seed, i, pass
    real :: first(n), second(n)
    do i = 1, n
      first(i) = seed + i
    end do
    do pass = 1, 3
      block
        real :: third(n)
        third = first(n:1:-1)
        second = third
      end block
    end do
    total = second(1) + first(mod(seed, n) + 1)
  end function
end module

program automatic
  use smoothing
  use test
  integer :: i, n
  real :: results(200)
  n = opaque(300)
  !$omp target teams distribute parallel do map(from: results)
  do i = 1, 200
    results(i) = total(n, i)
  end do
  EXPECT(all(results == [(3 * i + 301, i = 1, 200)]))
end program

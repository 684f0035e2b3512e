! Array statements, intrinsics and print work on the device, with checks or without.
! LEVELS: -O0 -O2
! RUN: %build_plain
! RUN: %run | FileCheck %s --match-full-lines --strict-whitespace
! RUN: %build
! RUN: %run | FileCheck %s --match-full-lines --strict-whitespace
! RUN: %fails %run shift 2>&1 | FileCheck %s --check-prefix=SHIFT
! RUN: %fails %run assign 2>&1 | FileCheck %s --check-prefix=ASSIGN
! RUN: %fails %run print 2>&1 | FileCheck %s --check-prefix=PRINT
! RUN: %fails %run stop 2>&1 | FileCheck %s --check-prefix=STOP

#include "Test.fi"

program runtime
  use test
  implicit none
  real(8) :: a(8), m(2, 2), results(6), total
  integer :: i, n, shift, copies, beyond, stops
  a = [(i, i = 1, 8)]
  m = reshape([1, 2, 3, 4], [2, 2])
  n = opaque(8)
  shift = bug('shift')
  beyond = bug('print')
  copies = bug('assign')
  stops = bug('stop')

  !$omp target map(from: results)
  block
    real(8), allocatable :: copy(:)
    results(1) = sum(a(1:n)) + maxval(a) + dot_product(a, a) + count(a > 2)
    results(2:3) = matmul(m, a(1:2))
    a(2:n + shift) = a(1:n - 1 + shift)
    ! SHIFT: HINT: the access is to 'a(9)'; the map covers 'a(1:8)'.
    ! SHIFT: SUMMARY: {{.*}}runtime.F90:[[#@LINE-2]]:
    copy = a(n + 2 * copies:1:-2)
    ! ASSIGN: READ of size 72
    ! ASSIGN: SUMMARY: AddressSanitizer: heap-buffer-overflow {{.*}}runtime.F90:[[#@LINE-2]]:
    results(4:5) = [copy(1), real(size(copy), 8)]
    results(6) = modulo(-a(4), 2d0) + exponent(a(8))
  end block
  !$omp end target
  EXPECT(all(results == [254, 7, 10, 7, 4, 4]))

  total = 0
  !$omp target teams distribute parallel do reduction(+: total)
  do i = 1, 100
    total = total + i
  end do
  EXPECT(total == 5050)

  !$omp target
  print *, 'at 100%:', n, 0.5, a(3), n > 1, (1.0, -2.0), 'x', 'y'
  !CHECK: at 100%: 8 0.5000000 2.00000000000000 T (1.000000,-2.000000) xy
  print *, int(m), (i, i = 1, 20)
  !CHECK-NEXT: 1 2 3 4 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20
  print *, a(7:n + beyond)
  !CHECK-NEXT: 6.00000000000000 7.00000000000000
  ! PRINT: SUMMARY: AddressSanitizer: heap-buffer-overflow {{.*}}runtime.F90:[[#@LINE-2]]:
  if (stops == 1) error stop 'no convergence'
  ! STOP: ERROR STOP no convergence
  ! STOP: SUMMARY: AddressSanitizer: trap {{.*}}runtime.F90:[[#@LINE-2]]:
  !$omp end target
end program

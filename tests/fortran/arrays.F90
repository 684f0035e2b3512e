! Each kind of array is named, with its own rank and bounds.
! LEVELS: -O0 -O2
! RUN: %build 2>&1 | count 0
! RUN: %run 2>&1 | count 0
! RUN: %all_reports %run overflow 2>&1 | FileCheck %s --implicit-check-not=_Q \
! RUN:   --implicit-check-not=unknown --implicit-check-not=omp_par

#include "Test.fi"

module tables
  implicit none
  real(8) :: table(0:9)
  real(8), allocatable :: work(:)
  integer :: counts(4), limits(3)
  common /shared/ counts, limits
  !$omp declare target(table, work)
contains
  subroutine explicit_shape(a, n, m, over)
    integer :: n, m, over, i
    real(8) :: a(0:n, m)
    !$omp target teams distribute parallel do
    do i = 0, n + over
      a(i, m) = i
      ! CHECK:      #0 {{.*}} in explicit_shape {{.*}}arrays.F90:[[#@LINE-1]]:
      ! CHECK-NEXT: #1 {{.*}} in target region {{.*}}arrays.F90:[[#@LINE-4]]:
      ! CHECK:      device copy of 'a'
      ! CHECK-NEXT: mapped (tofrom, implicitly) at {{.*}}arrays.F90:[[#@LINE-6]]:
      ! CHECK-NEXT: #0 {{.*}} in explicit_shape {{.*}}arrays.F90:[[#@LINE-7]]:
      ! CHECK-NEXT: #1 {{.*}} in arrays {{.*}}arrays.F90:
      ! CHECK-EMPTY:
      ! CHECK-NEXT: HINT: the access is to 'a(0,5)' or 'a(10,4)'; the map covers 'a(0:9,1:4)'.
    end do
  end subroutine

  subroutine assumed_shape(b, over)
    real(8) :: b(:, 2:)
    integer :: over
    !$omp target enter data map(to: b(:, 2:3))
    !$omp target map(b(:, 2:3))
    b(1, 3 + over) = 1
    ! CHECK: device copy of 'b(:,2:3)'
    ! CHECK: HINT: the access is to 'b(1,4)' or 'b(11,3)'; the map covers 'b(1:10,2:3)'. The host has 'b(1:10,2:5)'. {{.*}} map(to: b(1:10,2:4)).
    !$omp end target
    !$omp target exit data map(delete: b(:, 2:3))
  end subroutine

  subroutine assumed_size(c, n, over)
    integer :: n, over
    real(8) :: c(n, *)
    !$omp target map(c(1:n, 2)) nowait
    c(1 - over, 2) = 1
    ! CHECK: HINT: the access is to 'c(10,1)' or 'c(0,2)'; the map covers 'c(1:10,2)'.
    !$omp end target
    !$omp taskwait
  end subroutine

  subroutine automatic(n, over)
    integer :: n, over, i
    real :: samples(-1:n), pair(2), scratch(0:n)
    !$omp target teams distribute parallel do private(pair, scratch)
    do i = -1, n + over
      pair = 1
      pair(1 + over * 2) = i
      ! CHECK: private variable 'pair', declared at {{.*}}arrays.F90:[[#@LINE-5]]
      ! CHECK: HINT: the access is to 'pair(3)'; the array is 'pair(1:2)'.
      scratch(-over) = pair(1)
      ! CHECK: private variable 'scratch'
      ! CHECK: HINT: the access is to 'scratch(-1)'; the array is 'scratch(0:6)'.
      samples(i) = scratch(0)
      ! CHECK: HINT: the access is to 'samples(7)'; the map covers 'samples(-1:6)'.
    end do
  end subroutine

  subroutine globals(over)
    integer :: over
    allocate(work(-2:2))
    !$omp target map(work)
    table(9 + over) = 1
    ! CHECK: global variable 'table', declared at {{.*}}arrays.F90:
    ! CHECK: HINT: the access is to 'table(10)'; the array is 'table(0:9)'.
    work(-2 - over) = 1
    ! CHECK: device copy of 'work'
    ! CHECK: HINT: the access is to 'work(-3)'; the map covers 'work(-2:2)'.
    limits(3 + over) = 1
    ! CHECK: device copy of 'limits'
    ! CHECK: HINT: the access is to 'limits(4)'; the map covers 'limits(1:3)'.
    !$omp end target
  end subroutine
end module

subroutine external_procedure(z, over)
  integer :: over
  real(8) :: z(5)
  real(8) :: total
  !$omp target map(to: z(1:4)) map(from: total)
  total = sum(z(1:4 + over))
  ! CHECK: HINT: the access is to 'z(5)'; the map covers 'z(1:4)'. The host has 'z(1:5)'.
  ! CHECK: SUMMARY: {{.*}}arrays.F90:[[#@LINE-2]]:{{[0-9]+}} in external_procedure{{$}}
  !$omp end target
end subroutine

program arrays
  use tables
  use test
  implicit none
  real(8), target :: grid(10, 4)
  real(8), pointer :: column(:)
  integer :: over, i
  over = bug('overflow')
  grid = 0
  call explicit_shape(grid, 9, 4, over)
  EXPECT(grid(10, 4) == 9)
  call assumed_shape(grid, over)
  call assumed_size(grid, 10, over)
  call automatic(opaque(6), over)
  call globals(over)
  call external_procedure(grid, over)

  column(0:) => grid(:, 3)
  !$omp target teams distribute parallel do
  do i = 0, 9 + over
    column(i) = 2
    ! CHECK: HINT: the access is to 'column(10)'; the map covers 'column(0:9)'.
    ! CHECK: SUMMARY: {{.*}} in arrays{{$}}
  end do
  EXPECT(all(grid(:, 3) == 2))
end program

! Fortran's arrays are named with their own bounds in host memory too.
! REQUIRES: flang
! ARCHS: gfx90a gfx942
! LEVELS: -O2
! RUN: %build
! RUN: %run 2>&1 | count 0
! RUN: %fails %run allocatable 2>&1 | FileCheck %s --check-prefix=ALLOCATABLE
! RUN: %fails %run component 2>&1 | FileCheck %s --check-prefix=COMPONENT
! RUN: %fails %run fixed 2>&1 | FileCheck %s --check-prefix=FIXED

#include "Test.fi"

program arrays
  use test
  implicit none
  !$omp requires unified_shared_memory
  type mesh
    integer :: count
    integer, allocatable :: cells(:)
  end type
  type(mesh) :: m
  integer, allocatable :: work(:)
  integer :: table(0:9), i, w, c, t

  allocate (work(5:104), m%cells(100))
  w = 4 + bug('allocatable')
  c = bug('component')
  t = bug('fixed')
  table = 1
  !$omp target teams distribute parallel do
  do i = 1, 100
    ! ALLOCATABLE: HINT: the access is to 'work(105)'; the array is 'work(5:104)'.
    ! ALLOCATABLE: SUMMARY: AddressSanitizer: heap-buffer-overflow {{.*}}.F90:[[#@LINE+1]]:
    work(i + w) = i
    ! COMPONENT: HINT: the access is to 'm%cells(101)'; the array is 'm%cells(1:100)'.
    ! FIXED: is 0 bytes after the 40-byte host global variable 'table'
    ! FIXED: HINT: the access is to 'table(10)'; the array is 'table(0:9)'.
    m%cells(i + c) = table(mod(i, 10) + t)
  end do
  EXPECT(work(104) + m%cells(100) == 101)
  deallocate (work, m%cells)
end program

! Components are named as the source has them, and not as their descriptors.
! LEVELS: -O0 -O2
! RUN: %build
! RUN: %run 2>&1 | count 0
! RUN: %fails %run implicit 2>&1 | FileCheck %s --check-prefix=IMPLICIT
! RUN: %fails %run nested 2>&1 | FileCheck %s --check-prefix=NESTED
! RUN: %fails %run member 2>&1 | FileCheck %s --check-prefix=MEMBER
! RUN: %fails %run pointer 2>&1 | FileCheck %s --check-prefix=POINTER
! RUN: %fails %run module 2>&1 | FileCheck %s --check-prefix=MODULE
! RUN: %fails %run extends 2>&1 | FileCheck %s --check-prefix=EXTENDS
! RUN: %fails %run host 2>&1 | FileCheck %s --check-prefix=HOST

#include "Test.fi"

module model
  implicit none
  type mesh
    integer :: cells
    real(8) :: box(3)
    real, pointer :: rho(:) => null()
    real(8), allocatable :: u(:, :)
  end type
  type view
    real, pointer :: rho(:)
  end type
  type domain
    type(mesh) :: parts(2)
  end type
  real, allocatable :: forces(:)
  !$omp declare target(forces)
contains
  subroutine push(i)
    !$omp declare target
    integer :: i
    forces(i) = 1
    ! MODULE: null-dereference
    ! MODULE: #0 {{.*}} in push {{.*}}derived-types.F90:[[#@LINE-2]]:
    ! MODULE: from 'forces', which is null on the device, though not on the host
    ! MODULE: HINT: map what it points to, as in map(tofrom: forces).
  end subroutine
end module

program derived_types
  use model
  use test
  implicit none
  type(mesh) :: grid
  type(domain) :: whole
  type(view) :: slice
  real, allocatable :: v(:)
  integer :: over
  allocate(grid%u(4, 0:2), grid%rho(8), whole%parts(2)%rho(5), forces(3), v(20))

  over = bug('implicit')
  !$omp target
  grid%u(4 + over, 2) = 1
  ! IMPLICIT: device copy of 'grid%u'
  ! IMPLICIT: HINT: the access is to 'grid%u(1,3)' or 'grid%u(5,2)'; the map covers 'grid%u(1:4,0:2)'.
  !$omp end target

  over = bug('nested')
  !$omp target map(whole%parts(2)%rho)
  whole%parts(2)%rho(5 + over) = 1
  ! NESTED: device copy of 'whole%parts(2)%rho'
  ! NESTED: HINT: the access is to 'whole%parts(2)%rho(6)'; the map covers 'whole%parts(2)%rho(1:5)'.
  !$omp end target

  over = bug('member')
  !$omp target map(grid%box)
  grid%box(1) = 1
  if (over == 1) grid%cells = 1
  ! MEMBER: HINT: the access is to 'grid%cells', which the map clause leaves out. Add map(tofrom: grid%cells)
  !$omp end target

  over = bug('pointer')
  slice%rho => grid%rho
  !$omp target map(to: slice)
  if (over == 1) slice%rho(2) = 1
  ! POINTER: unmapped-access
  ! POINTER: from 'slice%rho', which holds the host's address
  ! POINTER: HINT: map what it points to, as in map(tofrom: slice%rho).
  !$omp end target

  if (bug('module') == 0) then
    !$omp target enter data map(alloc: forces)
  end if
  !$omp target
  call push(1)
  !$omp end target

  over = bug('extends')
  !$omp target data map(v(1:10))
  !$omp target map(v(5:10 + over))
  v(5) = 1
  ! EXTENDS: mapping-conflict
  ! EXTENDS: device copy of 'v(1:10)'
  ! EXTENDS: as in map(tofrom: v(1:11))
  !$omp end target
  !$omp end target data

  v(20 + bug('host')) = 1
  ! HOST: heap-buffer-overflow on address
  ! HOST: {{.*}}derived-types.F90:[[#@LINE-2]]
  deallocate(grid%rho, whole%parts(2)%rho)
end program

! The data checks follow Flang's runtime, and know its temporaries from variables.
! LEVELS: -O0 -O2
! RUN: %build -fsanitize-address-gpu-checks=data
! RUN: %run 2>&1 | not grep Sanitizer
! RUN: %fails %run update 2>&1 | FileCheck %s --check-prefix=UPDATE
! RUN: %fails %run sum 2>&1 | FileCheck %s --check-prefix=SUM
! RUN: %fails %run print 2>&1 | FileCheck %s --check-prefix=PRINT
! RUN: %fails %run alloc 2>&1 | FileCheck %s --check-prefix=ALLOC
! RUN: %fails %run private 2>&1 | FileCheck %s --check-prefix=PRIVATE
! RUN: %fails %run team 2>&1 | FileCheck %s --check-prefix=TEAM

#include "Test.fi"

program data
  use test
  implicit none
  real(8), allocatable :: u(:, :), v(:)
  real(8) :: scale, total
  integer :: i, is_unset
  allocate(u(0:7, 3), v(16))
  u = 1

  !$omp target data map(to: u) map(from: v)
  u(2, 2) = 5
  if (bug('update') == 0) then
    !$omp target update to(u)
  end if
  !$omp target teams distribute parallel do
  do i = 1, 16
    v(i) = 2 * u(mod(i, 8), 2)
    ! UPDATE: stale-read
    ! UPDATE: HINT: add 'target update to(u(2:2,2))' after the host's write
    ! UPDATE: SUMMARY: {{.*}}data.F90:[[#@LINE-3]]:
  end do
  !$omp end target data

  !$omp target enter data map(to: v)
  !$omp target
  v(3:4) = 7
  !$omp end target
  if (bug('sum') + bug('print') == 0) then
    !$omp target update from(v)
  end if
  if (bug('sum') == 0) print *, v
  ! PRINT: stale-read
  ! PRINT: HINT: add 'target update from(v(3:4))' before the read
  ! PRINT: SUMMARY: {{.*}}data.F90:[[#@LINE-3]]:
  EXPECT(sum(v) == 58)
  ! SUM: SUMMARY: AddressSanitizer: stale-read {{.*}}data.F90:[[#@LINE-1]]:
  ! To overwrite an old copy is legal, also with what it holds.
  !$omp target
  v(:) = 9
  !$omp end target
  v(:) = 7
  EXPECT(sum(v) == 112)
  !$omp target exit data map(delete: v)

  if (bug('alloc') == 1) then
    !$omp target enter data map(alloc: u)
  end if
  total = 0
  is_unset = bug('private')
  !$omp target teams distribute parallel do reduction(+: total) private(scale)
  do i = 0, 7
    if (is_unset == 0) scale = 2
    total = total + scale * u(i, 1)
    ! ALLOC: uninitialized-read
    ! ALLOC: HINT: nothing has written 'u({{[0-7]:[0-7]}},1)' on the device, and 'alloc' copies nothing
    ! PRIVATE: uninitialized-read
    ! PRIVATE: private variable 'scale'
    ! PRIVATE: 'firstprivate(scale)'
  end do
  EXPECT(total == 16)

  call reverse_in_teams(16 - bug('team'))

  ! A scalar is firstprivate, however large.
  block
    complex(8) :: z
    z = (1, 2)
    !$omp target
    z = -z
    !$omp end target
    EXPECT(z == (1, 2))
  end block
contains
  ! At -O0 only a constant descriptor refers to the team's array.
  subroutine reverse_in_teams(count)
    integer :: count, team, i
    real(8) :: tile(16), out(16, 2)
    !$omp target teams distribute private(tile) map(from: out)
    do team = 1, 2
      !$omp parallel do
      do i = 1, count
        tile(i) = i
      end do
      !$omp parallel do
      do i = 1, 16
        out(i, team) = 2 * tile(17 - i)
        ! TEAM: uninitialized-read
        ! TEAM: team-shared variable 'tile'
        ! TEAM: SUMMARY: {{.*}}data.F90:[[#@LINE-3]]:
      end do
    end do
    EXPECT(sum(out) == 544)
  end subroutine
end program

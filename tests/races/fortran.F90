! REQUIRES: flang
! LEVELS: -O2
! RUN: %build %races
! RUN: %run 2>&1 | count 0
! RUN: %fails %run sum 2>&1 | FileCheck %s --check-prefix=SUM
! RUN: %fails %run scatter 2>&1 | FileCheck %s --check-prefix=SCATTER
! RUN: %fails %run nowait 2>&1 | FileCheck %s --check-prefix=NOWAIT
! RUN: %fails %run depend 2>&1 | FileCheck %s --check-prefix=DEPEND
! RUN: %fails %run host 2>&1 | FileCheck %s --check-prefix=HOST

program races
  implicit none
  integer, parameter :: n = 512
  character(8) :: bug
  integer :: i, total, period, flip, u(n), v(n)
  real(8), allocatable :: mass(:)

  call get_command_argument(1, bug)
  total = 0
  !$omp target teams distribute parallel do reduction(+: total)
  do i = 1, n
    total = total + 1
  end do
  if (total /= n) stop 2

  if (bug == 'sum') then
    !$omp target teams distribute parallel do map(total)
    do i = 1, n
      total = total + i
    end do
    ! SUM: HINT: {{.*}} add 'reduction(+: total)'
    ! SUM: SUMMARY: AddressSanitizer: data-race {{.*}}.F90:[[#@LINE-3]]
  end if

  allocate (mass(n), source=0d0)
  period = merge(n - 1, n, bug == 'scatter')
  !$omp target teams distribute parallel do
  do i = 1, n
    mass(mod(i, period) + 1) = mass(mod(i, period) + 1) + 0.5d0
  end do
  ! SCATTER: HINT: {{.*}} the same element of 'mass'; use 'omp atomic'.
  deallocate (mass)

  flip = merge(1, 0, bug == 'nowait')
  !$omp target parallel map(from: u, v)
  !$omp do
  do i = 1, n
    u(i) = i
  end do
  !$omp do schedule(static)
  do i = 1, n
    v(i) = u(n + 1 - i)
  end do
  !$omp end do nowait
  !$omp do schedule(static)
  do i = 2, n
    if (flip == 1) v(i - 1) = v(i - 1) + v(n)
  end do
  !$omp end target parallel
  ! NOWAIT: HINT: the 'nowait' at line [[#@LINE-10]] removed the barrier

  !$omp target nowait map(u) depend(out: u)
  u(1) = 7
  !$omp end target
  if (bug == 'depend') then
    !$omp target nowait map(u, v)
    v(1) = u(1)
    !$omp end target
    ! DEPEND: add 'depend(inout: u)' to both
  end if
  if (bug == 'host') total = u(1)
  ! HOST: HINT: nothing has waited for the target region at {{.*}}.F90:[[#@LINE-10]]
  !$omp taskwait
  if (u(1) /= 7 .or. total /= n) stop 2
end program

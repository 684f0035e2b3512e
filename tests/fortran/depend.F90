! Flang 22 fails on this with debug information, and the driver goes on without.
! LEVELS: -O0
! RUN: %build 2>&1 | FileCheck %s --check-prefix=WARNING --implicit-check-not=error
! RUN: %fails %run 2>&1 | FileCheck %s
! WARNING: warning: Flang fails to give '{{.*}}depend.F90' debug information

subroutine set(last)
  integer :: last
  !$omp parallel num_threads(1)
  !$omp target map(last) depend(in: last)
  last = 3
  !$omp end target
  !$omp end parallel
end subroutine

program depend
  integer :: z(2), last
  call set(last)
  !$omp target map(z)
  z(last) = 1
  ! CHECK: in target region {{.*}}depend.F90:[[#@LINE-2]]
  ! CHECK: device copy of 'z'
  ! CHECK: SUMMARY: {{.*}}depend.F90:[[#@LINE-3]]:
  !$omp end target
end program

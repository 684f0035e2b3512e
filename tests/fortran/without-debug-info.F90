! The driver adds what names need, unless it is told not to.
! LEVELS: -O2
! DEFINE: %{build} = %compiler -fopenmp --offload-arch=%arch %level -fsanitize=address \
! DEFINE:   %s -o %t
! RUN: %{build} && %fails %run 2>&1 | FileCheck %s --check-prefixes=CHECK,NAMED
! RUN: %{build} -g0 && %fails %run 2>&1 | FileCheck %s
! CHECK: in target region {{.*}}without-debug-info.F90:[[#@LINE+7]]
! CHECK: device copy of 'y(1:n)'
! NAMED: HINT: the access is to 'y(5)'

program unnamed
  real, allocatable :: y(:)
  allocate(y(5)); n = 4 + command_argument_count()
  !$omp target map(y(1:n))
  y(n + 1) = 1
  !$omp end target
end program

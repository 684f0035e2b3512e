! What the device cannot do is refused by its statement, not by a symbol.
! LEVELS: -O0
! RUN: mkdir -p %t.modules && not %flang -J %t.modules -fopenmp --offload-arch=%arch \
! RUN:   -fsanitize=address %s -o %t 2>&1 | FileCheck %s --implicit-check-not=_FortranA

program unsupported
  real :: x
  character(8) :: text
  !$omp target map(x, text)
  ! CHECK-DAG: {{.*}}unsupported.F90:[[#@LINE+1]]: output with a format, unlike 'print *', is not supported on the GPU
  write(*, '(f8.2)') x
  ! CHECK-DAG: {{.*}}unsupported.F90:[[#@LINE+1]]: a read statement is not supported on the GPU
  read *, x
  ! CHECK-DAG: {{.*}}unsupported.F90:[[#@LINE+1]]: I/O on a character variable is not supported
  write(text, *) x
  ! CHECK-DAG: {{.*}}unsupported.F90:[[#@LINE+1]]: random_number or random_seed is not supported
  call random_number(x)
  !$omp end target
end program

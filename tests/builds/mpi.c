// Open MPI's compiler wrapper over our driver, and two ranks on this machine.
// LEVELS: -O2

// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: env OMPI_CC=%clang mpicc %offload -fsanitize=address -c %s %inputs/sum.c
// RUN: env OMPI_CC=%clang mpicc -Werror -fsanitize=address mpi.o sum.o -o job
// Open MPI leaks host memory.
// DEFINE: %{mpirun} = env ASAN_OPTIONS=detect_leaks=0 mpirun -np 2

// RUN: %{mpirun} %amdgpu-sim -- ./job 8 8 2>&1 | FileCheck %s --implicit-check-not=Sanitizer
// CHECK: total 72

// Each rank has its own log.
// RUN: env LIBOMPTARGET_ASAN=log_path=both.%%r:halt_on_error=0 \
// RUN:   %fails %{mpirun} %amdgpu-sim -- ./job 9 9
// RUN: FileCheck %s --check-prefix=LOG --implicit-check-not=ERROR: < both.0
// RUN: FileCheck %s --check-prefix=LOG --implicit-check-not=ERROR: < both.1
// LOG: ERROR: AddressSanitizer: heap-buffer-overflow
// LOG: SUMMARY: AddressSanitizer: heap-buffer-overflow {{.*}}sum.c:20:

// One report ends the job, though the other rank would wait for ever.
// RUN: env LIBOMPTARGET_ASAN=log_path=one.%%r:exitcode=23 \
// RUN:   %expect_status 23 %amdgpu-sim -- %{mpirun} ./job 8 9 | not grep total
// RUN: FileCheck %s --check-prefix=LOG < one.1
// RUN: not test -e one.0

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int sum(int Count);

int main(int Argc, char **Argv) {
  MPI_Init(&Argc, &Argv);
  int Rank, Total;
  MPI_Comm_rank(MPI_COMM_WORLD, &Rank);
  int Sum = sum(atoi(Argv[1 + Rank]));
  MPI_Allreduce(&Sum, &Total, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  printf("total %d\n", Total);
  MPI_Finalize();
}

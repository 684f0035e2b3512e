// Prints the seconds that one pass of a streaming loop takes on one host core
// and on the device. With an argument, it only starts a device and stops.

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { Count = 1 << 23, Passes = 5 };

__attribute__((noinline)) static void onHost(double *A, const double *B,
                                             const double *C) {
  for (int I = 0; I < Count; ++I)
    A[I] = B[I] + 3 * C[I];
}

static void onDevice(double *A, const double *B, const double *C) {
#pragma omp target teams distribute parallel for
  for (int I = 0; I < Count; ++I)
    A[I] = B[I] + 3 * C[I];
}

static double fastest(void (*Pass)(double *, const double *, const double *),
                      double *A, const double *B, const double *C) {
  double Best = 1e9;
  for (int I = 0; I < Passes; ++I) {
    double Start = omp_get_wtime();
    Pass(A, B, C);
    double Seconds = omp_get_wtime() - Start;
    Best = Seconds < Best ? Seconds : Best;
  }
  return Best;
}

int main(int Argc, char **Argv) {
  if (Argc > 1) {
    int Ran = 0;
#pragma omp target map(Ran)
    Ran = 1;
    return !Ran;
  }

  double *A = calloc(3 * Count, sizeof(double)), *B = A + Count, *C = B + Count;
  for (int I = 0; I < Count; ++I)
    B[I] = C[I] = I;

  double Host = fastest(onHost, A, B, C), Device = 0;
#pragma omp target data map(from : A[0 : Count])                               \
    map(to : B[0 : Count], C[0 : Count])
  Device = fastest(onDevice, A, B, C);

  for (int I = 0; I < Count; ++I)
    if (A[I] != 4.0 * I)
      return 1;
  printf("%g %g\n", Host, Device);
  free(A);
}

#include <omp.h>
#include <stdio.h>

static int readPast(int Extra) {
  int First[4] = {0}, Sum = 0;
#pragma omp target map(First, Sum)
  Sum = First[3 + Extra];
  return Sum;
}

static void writePast(int Extra) {
  int Second[4];
#pragma omp target map(from : Second)
  Second[3 + Extra] = 1;
}

int main(int Argc, char **Argv) {
  puts("begin");
  for (int I = 0; I < 3; ++I)
    readPast(Argc - 1);
  writePast(Argc - 1);
#pragma omp target enter data map(to : Argc)
  puts(omp_target_alloc(12, 0) ? "end" : "no memory");
}

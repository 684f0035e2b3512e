// The host moves a heat source, and forgets to tell the device.
#include <stdio.h>

enum { Cells = 1000 };
static double U[Cells], Next[Cells];

int main(void) {
#pragma omp target data map(tofrom : U) map(alloc : Next)
  for (int Step = 0; Step < 2; ++Step) {
    U[501] = 100.0 * Step;
#pragma omp target teams distribute parallel for
    for (int I = 1; I < Cells - 1; ++I)
      Next[I] = (U[I - 1] + U[I + 1]) / 2;
#pragma omp target teams distribute parallel for
    for (int I = 1; I < Cells - 1; ++I)
      U[I] = Next[I];
  }
  printf("beside the source it is %g\n", U[502]);
}

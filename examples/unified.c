// A kernel runs one element past a block of the host's heap.
#include <stdlib.h>

#pragma omp requires unified_shared_memory

int main(int Argc, char **Argv) {
  int Count = 250 * Argc;
  int *Values = (int *)malloc(Count * sizeof(int));
#pragma omp target teams distribute parallel for
  for (int I = 0; I <= Count; ++I)
    Values[I] = I;
  free(Values);
}

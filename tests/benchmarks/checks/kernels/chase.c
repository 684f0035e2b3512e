// Follows pointers from node to node of a pool.

#include "Benchmark.h"

struct Node {
  struct Node *Next;
  double Value;
};

int main(void) {
  int N = atRunTime(1 << 15), Hops = atRunTime(32);
#ifdef UNIFIED
  int Owner = omp_get_initial_device();
#else
  int Owner = omp_get_default_device();
#endif
  size_t Bytes = N * sizeof(struct Node);
  struct Node *Pool = omp_target_alloc(Bytes, Owner), *Image = malloc(Bytes);
  int *Next = randomIntegers(N, N);
  for (int I = 0; I < N; ++I)
    Image[I] = (struct Node){Pool + Next[I], I % 16};
  omp_target_memcpy(Pool, Image, Bytes, 0, 0, Owner, omp_get_initial_device());

  double *Sums = randomDoubles(N);
#pragma omp target teams distribute parallel for is_device_ptr(Pool)           \
    map(from : Sums[0 : N])
  for (int I = 0; I < N; ++I) {
    double Sum = 0;
    const struct Node *At = Pool + I;
    for (int Hop = 0; Hop < Hops; ++Hop) {
      Sum += At->Value;
      At = At->Next;
    }
    Sums[I] = Sum;
  }

  for (int I = 0; I < N; ++I) {
    double Sum = 0;
    for (int Hop = 0, At = I; Hop < Hops; ++Hop, At = Next[At])
      Sum += Image[At].Value;
    expectResult(Sums[I], Sum);
  }
  omp_target_free(Pool, Owner);
  free(Image);
  return 0;
}

// Searches a sorted table that is reached through pointers in a mapped struct.

#include "Benchmark.h"

struct Table {
  int Size;
  int *Keys;
  double *Values;
};

static inline double find(const struct Table *T, int Key) {
  int Low = 0, High = T->Size - 1;
  while (Low < High) {
    int Middle = (Low + High) / 2;
    if (T->Keys[Middle] < Key)
      Low = Middle + 1;
    else
      High = Middle;
  }
  return T->Values[Low];
}

int main(void) {
  int N = atRunTime(1 << 16), Size = atRunTime(1 << 12);
  struct Table T = {Size, randomIntegers(Size, 8), randomDoubles(Size)};
  for (int I = 1; I < Size; ++I)
    T.Keys[I] += T.Keys[I - 1];
  int *Wanted = randomIntegers(N, T.Keys[Size - 1]);
  double *Found = randomDoubles(N);
#pragma omp target teams distribute parallel for map(from : Found[0 : N])      \
    map(to : T, T.Keys[0 : Size], T.Values[0 : Size], Wanted[0 : N])
  for (int I = 0; I < N; ++I)
    Found[I] = find(&T, Wanted[I]);

  for (int I = 0; I < N; ++I)
    expectResult(Found[I], find(&T, Wanted[I]));
  return 0;
}

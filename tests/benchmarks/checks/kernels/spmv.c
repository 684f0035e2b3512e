// Multiplies a vector by a sparse matrix with 4 to 19 entries in each row.

#include "Benchmark.h"

static inline double rowTimes(const int *Start, const int *Column,
                              const double *Value, const double *X, int Row) {
  double Sum = 0;
  for (int At = Start[Row]; At < Start[Row + 1]; ++At)
    Sum += Value[At] * X[Column[At]];
  return Sum;
}

int main(void) {
  int N = atRunTime(1 << 15);
  int *Start = randomIntegers(N + 1, 1);
  for (int Row = 0; Row < N; ++Row)
    Start[Row + 1] = Start[Row] + 4 + nextRandom(16);
  int Entries = Start[N];
  int *Column = randomIntegers(Entries, N);
  double *Value = randomDoubles(Entries);
  double *X = randomDoubles(N), *Y = randomDoubles(N);
#pragma omp target teams distribute parallel for map(from : Y[0 : N])          \
    map(to : Start[0 : N + 1], Column[0 : Entries], Value[0 : Entries],        \
            X[0 : N])
  for (int Row = 0; Row < N; ++Row)
    Y[Row] = rowTimes(Start, Column, Value, X, Row);

  for (int Row = 0; Row < N; ++Row)
    expectResult(Y[Row], rowTimes(Start, Column, Value, X, Row));
  return 0;
}

// Multiplies a vector by a matrix whose rows are mapped one by one.

#include "../kernels/Benchmark.h"

int main(void) {
  // They fit one slab. The hints of two collide by chance, and the counts vary.
  int N = atRunTime(240);
  double **Rows = (double **)malloc(N * sizeof(double *));
  double *In = randomDoubles(N), *Out = randomDoubles(N);
#pragma omp target enter data map(alloc : Rows[0 : N])
  for (int Row = 0; Row < N; ++Row) {
    Rows[Row] = randomDoubles(N);
#pragma omp target enter data map(to : Rows[Row][0 : N])
  }

#pragma omp target teams distribute parallel for map(to : In[0 : N])           \
    map(from : Out[0 : N])
  for (int Column = 0; Column < N; ++Column) {
    double Sum = 0;
    for (int Row = 0; Row < N; ++Row)
      Sum += In[Row] * Rows[Row][Column];
    Out[Column] = Sum;
  }

  for (int Column = 0; Column < N; ++Column) {
    double Sum = 0;
    for (int Row = 0; Row < N; ++Row)
      Sum += In[Row] * Rows[Row][Column];
    expectResult(Out[Column], Sum);
  }
  free((void *)Rows);
  return 0;
}

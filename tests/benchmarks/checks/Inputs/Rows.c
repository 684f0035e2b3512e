// Adds two matrices whose rows are blocks of their own, one of them through a
// global pointer.

#include "../kernels/Benchmark.h"

static double **Addend;
#pragma omp declare target to(Addend)

static double **randomMatrix(int Height, int Width) {
  double **Rows = (double **)malloc(Height * sizeof(double *));
  for (int Row = 0; Row < Height; ++Row)
    Rows[Row] = randomDoubles(Width);
  return Rows;
}

int main(void) {
  int Height = atRunTime(128), Width = atRunTime(1024);
  double **Sum = randomMatrix(Height, Width);
  Addend = randomMatrix(Height, Width);
  double Expected = Sum[Height - 1][9] + Addend[Height - 1][9];
#pragma omp target teams distribute parallel for collapse(2)
  for (int Row = 0; Row < Height; ++Row)
    for (int Column = 0; Column < Width; ++Column)
      Sum[Row][Column] += Addend[Row][Column];
  expectResult(Sum[Height - 1][9], Expected);
  return 0;
}

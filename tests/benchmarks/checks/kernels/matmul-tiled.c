// Multiplies two dense matrices through tiles that a team keeps in LDS.

#include "Benchmark.h"

enum { Tile = 16 };

int main(void) {
  int N = atRunTime(128), Size = N * N, Tiles = N / Tile;
  double *A = randomDoubles(Size), *B = randomDoubles(Size);
  double *C = randomDoubles(Size);
#pragma omp target teams distribute collapse(2)                                \
    map(to : A[0 : Size], B[0 : Size]) map(from : C[0 : Size])
  for (int TileRow = 0; TileRow < Tiles; ++TileRow)
    for (int TileColumn = 0; TileColumn < Tiles; ++TileColumn) {
      double Left[Tile][Tile], Right[Tile][Tile];
#pragma omp parallel num_threads(Tile *Tile)
      {
        int Y = omp_get_thread_num() / Tile, X = omp_get_thread_num() % Tile;
        int Row = TileRow * Tile + Y, Column = TileColumn * Tile + X;
        double Sum = 0;
        for (int Step = 0; Step < N; Step += Tile) {
          Left[Y][X] = A[Row * N + Step + X];
          Right[Y][X] = B[(Step + Y) * N + Column];
#pragma omp barrier
          for (int K = 0; K < Tile; ++K)
            Sum += Left[Y][K] * Right[K][X];
#pragma omp barrier
        }
        C[Row * N + Column] = Sum;
      }
    }

  for (int At = 0; At < Size; ++At) {
    double Sum = 0;
    for (int K = 0; K < N; ++K)
      Sum += A[At / N * N + K] * B[K * N + At % N];
    expectResult(C[At], Sum);
  }
  return 0;
}

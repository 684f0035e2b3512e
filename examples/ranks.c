// Each rank maps its slice of a row, but the last one's slice is longer.
#include <mpi.h>

enum { Width = 101 };

int main(int Argc, char **Argv) {
  MPI_Init(&Argc, &Argv);
  int Rank, Ranks, Row[Width];
  MPI_Comm_rank(MPI_COMM_WORLD, &Rank);
  MPI_Comm_size(MPI_COMM_WORLD, &Ranks);

  int Slice = Width / Ranks, Begin = Rank * Slice;
  int End = Rank == Ranks - 1 ? Width : Begin + Slice;
#pragma omp target teams distribute parallel for map(from : Row[Begin : Slice])
  for (int I = Begin; I < End; ++I)
    Row[I] = I;

  MPI_Finalize();
}

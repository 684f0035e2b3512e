// Each team sums the prefixes of its block in LDS, up a tree and down again.

#include "../kernels/Benchmark.h"

enum { Threads = 128, Block = 2 * Threads };

int main(void) {
  int Blocks = atRunTime(32), N = Blocks * Block;
  int *In = randomIntegers(N, 16), *Out = randomIntegers(N, 1);
#pragma omp target teams num_teams(Blocks) thread_limit(Threads)               \
    map(to : In[0 : N]) map(from : Out[0 : N])
  {
    int Sums[Block];
#pragma omp parallel num_threads(Threads)
    {
      int Me = omp_get_thread_num(), First = omp_get_team_num() * Block;
      int Width = 2 * omp_get_num_threads(), Offset = 1;
      Sums[2 * Me] = In[First + 2 * Me];
      Sums[2 * Me + 1] = In[First + 2 * Me + 1];
      for (int Active = Width / 2; Active > 0; Active /= 2, Offset *= 2) {
#pragma omp barrier
        if (Me < Active)
          Sums[Offset * (2 * Me + 2) - 1] += Sums[Offset * (2 * Me + 1) - 1];
      }
      if (Me == 0)
        Sums[Width - 1] = 0;
      for (int Active = 1; Active < Width; Active *= 2) {
        Offset /= 2;
#pragma omp barrier
        if (Me < Active) {
          int Left = Offset * (2 * Me + 1) - 1, Right = Left + Offset;
          int Before = Sums[Left];
          Sums[Left] = Sums[Right];
          Sums[Right] += Before;
        }
      }
#pragma omp barrier
      Out[First + 2 * Me] = Sums[2 * Me];
      Out[First + 2 * Me + 1] = Sums[2 * Me + 1];
    }
  }

  for (int I = 0; I < N; ++I)
    expectResult(Out[I], I % Block ? Out[I - 1] + In[I - 1] : 0);
  return 0;
}

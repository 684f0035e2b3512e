// Without the repair, the threads with fewer elements pass the barrier early.
// ARCHS: gfx90a gfx1100
// LEVELS: -Oz
// RUN: %build_plain && %run
// RUN: %build && %run
// RUN: %build -O2 -fsanitize-address-gpu-checks=all && %run
// RUN: %build %skip_in_link=nest-barrier-loops && not %run

#include "Test.h"

int main(void) {
  enum { Threads = 32, N = 40, Rounds = 3 };
  int Counts[N] = {0}, Seen[Threads] = {0};
  int Size = opaque(N), Last = opaque(Rounds);
#pragma omp target teams num_teams(1) thread_limit(Threads) map(Counts, Seen)
#pragma omp parallel num_threads(Threads)
  {
    int Thread = omp_get_thread_num(), Round;
    do {
      for (int I = Thread; I < Size; I += Threads)
        ++Counts[I];
#pragma omp barrier
      Seen[Thread] += Counts[Size - 1];
      Round = Counts[0];
#pragma omp barrier
    } while (Round < Last);
  }
  for (int Thread = 0; Thread < Threads; ++Thread)
    EXPECT_EQ(Seen[Thread], 1 + 2 + 3);
}

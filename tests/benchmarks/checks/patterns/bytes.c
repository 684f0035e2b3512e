// Substitutes the bytes of each block through two tables, as a cipher does.

#include "../kernels/Benchmark.h"

enum { Block = 16 };

static inline void substitute(unsigned char *Out, const unsigned char *In,
                              const unsigned char *Box,
                              const unsigned char *Key) {
  unsigned char Last = 0;
  for (int K = 0; K < Block; ++K)
    Out[K] = Last = Box[In[K] ^ Key[Last]];
}

static unsigned char *randomBytes(int Count) {
  unsigned char *Bytes = (unsigned char *)malloc(Count);
  for (int I = 0; I < Count; ++I)
    Bytes[I] = nextRandom(256);
  return Bytes;
}

int main(void) {
  int N = atRunTime(Block << 13);
  unsigned char *In = randomBytes(N), *Out = randomBytes(N),
                *Box = randomBytes(256), *Key = randomBytes(256);
#pragma omp target teams distribute parallel for map(                          \
        to : In[0 : N], Box[0 : 256], Key[0 : 256]) map(from : Out[0 : N])
  for (int I = 0; I < N; I += Block)
    substitute(Out + I, In + I, Box, Key);

  for (int I = 0; I < N; I += Block) {
    unsigned char Expected[Block];
    substitute(Expected, In + I, Box, Key);
    for (int K = 0; K < Block; ++K)
      expectResult(Out[I + K], Expected[K]);
  }
  return 0;
}

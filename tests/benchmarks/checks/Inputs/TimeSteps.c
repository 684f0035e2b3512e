// Usage: BYTES STEPS
// In each step the host changes one element of an input and updates it, and a
// kernel reads the input and writes an output. Each buffer has that many bytes.

#include <stdlib.h>

int main(int Argc, char **Argv) {
  if (Argc != 3)
    return 2;
  long N = atol(Argv[1]) / (long)sizeof(double), Steps = atol(Argv[2]);
  double *In = calloc(N, sizeof(double)), *Out = calloc(N, sizeof(double));
#pragma omp target data map(to : In[0 : N]) map(Out[0 : N])
  for (long Step = 0; Step < Steps; ++Step) {
    long At = Step * 4099 % N;
    In[At] = 1;
#pragma omp target update to(In[At : 1])
#pragma omp target
    Out[At] = 2 * In[At];
  }
  int IsRight = Out[0] == 2;
  free(In);
  free(Out);
  return IsRight ? 0 : 2;
}

// A library with a kernel, a device variable, and a bug for counts above 8.

#ifndef SUM
#define SUM sum
#endif
#ifndef STEP
#define STEP 1
#endif

#pragma omp declare target
int Step;
#pragma omp end declare target

int SUM(int Count) {
  int Values[16] = {1, 2, 3, 4, 5, 6, 7, 8}, Sum = 0;
  Step = STEP;
#pragma omp target update to(Step)
#pragma omp target map(to : Values[0 : 8]) map(Sum)
  for (int I = 0; I < Count; ++I)
    Sum += Step * Values[I];
  return Sum;
}

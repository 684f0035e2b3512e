// A wave of idle workers skips a loop whose variables are in registers.
// LEVELS: -O0
// RUN: %build %data
// RUN: %run 2>&1 | count 0

#include "Test.h"

int main(void) {
  int Result = 0;
#pragma omp target map(Result)
  {
    int Sum = 0;
    for (int I = 0; I < 100; ++I)
      ++Sum;
    Result = Sum;
  }
  EXPECT_EQ(Result, 100);
}

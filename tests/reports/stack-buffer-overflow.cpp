// RUN: %build
// RUN: %run 2>&1 | count 0
// RUN: %fails %run small 2>&1 | FileCheck %s --check-prefix=SMALL
// RUN: %fails %run unrolled 2>&1 | FileCheck %s --check-prefix=UNROLLED
// RUN: %fails %run callee 2>&1 | FileCheck %s --check-prefix=CALLEE
// RUN: %fails %run function 2>&1 | FileCheck %s --check-prefix=FUNCTION
// RUN: %fails %run firstprivate 2>&1 | FileCheck %s --check-prefix=FIRSTPRIVATE

#include "Test.h"

__attribute__((noinline)) int load(const int *List, int Index) {
  return List[Index];
  // CALLEE: is 4 bytes before the 32-byte private variable 'List', declared at {{.*}}.cpp:
  // CALLEE: SUMMARY: AddressSanitizer: stack-buffer-overflow {{.*}}.cpp:[[#@LINE-2]]:
  // FUNCTION: is 0 bytes after the 24-byte private variable 'Local'
  // FUNCTION: SUMMARY: AddressSanitizer: stack-buffer-overflow {{.*}}.cpp:[[#@LINE-4]]:
}

__attribute__((noinline)) int forward(const int *List, int Index) {
  return load(List, Index) + 1;
}

// Clang globalizes this array, but it is still the thread's own.
__attribute__((noinline)) int withLocal(int Index) {
  int Local[6] = {0, 0, 0, 0, 0, Index};
  return load(Local, Index);
}

inline int sumOfSquares(int Count) {
  int Squares[4], Sum = 0;
  for (int I = 0; I < Count; ++I)
    Squares[I] = I * I;
  // UNROLLED: is 0 bytes after the 16-byte private variable 'Squares'
  // UNROLLED: SUMMARY: AddressSanitizer: stack-buffer-overflow {{.*}}.cpp:[[#@LINE-2]]:
  for (int Square : Squares)
    Sum += Square;
  return Sum;
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  int Small = bug("small"), Unrolled = bug("unrolled"), Callee = bug("callee");
  int Function = bug("function"), Private = bug("firstprivate"), Out[4];
#pragma omp target parallel for num_threads(4) map(Out)
  for (int I = 0; I < 4; ++I) {
    int Vector[4] = {I, 2 * I, 3 * I, 4 * I};
    Out[I] = Vector[I + Small];
    // SMALL: by team 0 thread 3{{$}}
    // SMALL: is 0 bytes after the 16-byte private variable 'Vector', declared at {{.*}}.cpp:[[#@LINE-3]]
    // SMALL: SUMMARY: AddressSanitizer: stack-buffer-overflow {{.*}}.cpp:[[#@LINE-3]]:
    Out[I] += Unrolled ? sumOfSquares(5) : sumOfSquares(4);
    int List[8] = {I, I, I, I};
    Out[I] += forward(List, I - Callee) + withLocal(5 + Function);
  }
  EXPECT_EQ(Out[3], 12 + 14 + 4 + 5);

  int Coefficients[3] = {1, 2, 3}, Neighbour[3] = {4, 5, 6};
#pragma omp target firstprivate(Coefficients, Neighbour) map(Out)
  Out[0] = Coefficients[2 + Private] + Neighbour[Private];
  // FIRSTPRIVATE: is 0 bytes after the 12-byte {{.*}}private variable 'Coefficients'
  // FIRSTPRIVATE: SUMMARY: AddressSanitizer: stack-buffer-overflow {{.*}}.cpp:[[#@LINE-2]]:
  EXPECT_EQ(Out[0], 7);
}

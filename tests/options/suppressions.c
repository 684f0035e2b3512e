// A rule hides only the faults that it matches, not others of their instruction.
// ARCHS: gfx90a gfx1100
// LEVELS: -O0 -O2
// RUN: cd %S && %clang -g -fopenmp --offload-arch=%arch %level -I../support -Xarch_device -fsanitize=address suppressions.c -o %t
// DEFINE: %{suppressed} = env LIBOMPTARGET_ASAN=suppressions=%t.supp

// RUN: printf 'variable:Scratch\nfunction:legacy#known\nnull-dereference:poke\n' > %t.supp
// RUN: %{suppressed} %run 2>&1 | count 0
// RUN: %{suppressed} %fails %run argument 2>&1 | FileCheck %s --check-prefix=RESULT
// RUN: %{suppressed} %fails %run loaded 2>&1 | FileCheck %s --check-prefix=RESULT
// RUN: %{suppressed} %fails %run caller 2>&1 | FileCheck %s --check-prefixes=CALLER,RESULT
// RUN: %{suppressed} %fails %run kind 2>&1 | FileCheck %s --check-prefix=KIND
// CALLER: in modern
// RESULT: device copy of 'Result
// KIND: SUMMARY: AddressSanitizer: unmapped-access

// The file was compiled by its relative name.
// RUN: echo file:%s > %t.supp
// RUN: %{suppressed} %run caller 2>&1 | count 0
// RUN: echo file:./suppressions.c > %t.supp
// RUN: %{suppressed} %run caller 2>&1 | count 0

#include "Test.h"

__attribute__((noinline)) static void put(volatile int *Place) { *Place = 1; }
__attribute__((noinline)) static void legacy(int *Data, int Index) {
  put(Data + Index);
  put(Data);
}
__attribute__((noinline)) static void modern(int *Data, int Index) {
  put(Data + Index);
  put(Data + 1);
}

static void fill(int *Data, int Index) {
#pragma omp target
  Data[Index] = 1;
}

static void poke(volatile int *Place) {
#pragma omp target is_device_ptr(Place)
  *Place = 1;
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  int *Scratch = iota(8), *Result = iota(8);
#pragma omp target data map(Scratch[0 : 8], Result[0 : 8])
  {
    fill(Scratch, 8);
    fill(Result, 7 + bug("argument"));

    int *Rows[2] = {omp_get_mapped_ptr(Scratch, 0),
                    omp_get_mapped_ptr(Result, 0)};
    int Indices[2] = {8, 7 + bug("loaded")}, Count = opaque(2);
#pragma omp target map(to : Rows, Indices)
#pragma nounroll
    for (int I = 0; I < Count; ++I)
      Rows[I][Indices[I]] = 1;

    int Index = 7 + bug("caller");
#pragma omp target
    {
      legacy(Result, 8);
      modern(Result, Index);
    }

    poke(NULL);
    poke(bug("kind") ? Result : NULL);
  }
}

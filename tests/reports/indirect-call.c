// RUN: %build
// RUN: %run 2>&1 | count 0
// RUN: %fails %run host 2>&1 | FileCheck %s --check-prefixes=CHECK,HOST
// RUN: %fails %run data 2>&1 | FileCheck %s

#include "Test.h"

static int triple(int Value) { return 3 * Value; }
#pragma omp declare target to(triple)

typedef int (*Function)(int);

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  Function Chosen = triple;
  int Result = 0, Data = bug("data");
  if (!bug("host")) {
#pragma omp target map(from : Chosen) map(to : Result)
    Chosen = Data ? (Function)&Result : triple;
  }
#pragma omp target map(to : Chosen) map(from : Result)
  Result = Chosen(14);
  // CHECK: CALL to [[TARGET:0x[0-9a-f]+]] by team 0 thread 0
  // CHECK: [[TARGET]] is not the address of a device function
  // HOST: HINT: it is a host address
  // CHECK: SUMMARY: AddressSanitizer: unmapped-access {{.*}}.c:[[#@LINE-4]]:
  EXPECT_EQ(Result, 42);
}

// RUN: %build
// RUN: %run 2>&1 | count 0
// RUN: %fails %run direct 2>&1 | FileCheck %s --check-prefix=DIRECT
// RUN: %fails %run pointer 2>&1 | FileCheck %s --check-prefix=POINTER
// RUN: %fails %run constant 2>&1 | FileCheck %s --check-prefix=CONSTANT
// RUN: %fails %run link 2>&1 | FileCheck %s --check-prefix=LINK
// RUN: %fails %run string 2>&1 | FileCheck %s --check-prefix=STRING

#include "Test.h"

int Weights[10] = {1, 2, 3};
// DIRECT: is 0 bytes after the 40-byte global variable 'Weights', declared at {{.*}}.cpp:[[#@LINE-1]]
char Odd[5];
// POINTER: is 1 bytes before the 5-byte global variable 'Odd', declared at {{.*}}.cpp:[[#@LINE-1]]
constexpr int Primes[] = {2, 3, 5};
// CONSTANT: is 0 bytes after the 12-byte global variable 'Primes'
int Linked[4];
// LINK: is 0 bytes after the 16-byte device copy of 'Linked'
#pragma omp declare target to(Weights, Odd) link(Linked)

__attribute__((noinline)) char load(const char *Bytes, int Index) {
  return Bytes[Index];
  // POINTER: SUMMARY: AddressSanitizer: global-buffer-overflow {{.*}}.cpp:[[#@LINE-1]]:
  // STRING: is 0 bytes after the 4-byte global variable '<string literal>'
  // STRING: SUMMARY: AddressSanitizer: global-buffer-overflow {{.*}}.cpp:[[#@LINE-3]]:
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  int Direct = bug("direct"), Pointer = bug("pointer"),
      Constant = bug("constant");
  int Link = bug("link"), String = bug("string"), Sum = 0;
  // These work only if the padded symbols keep their size and address.
  Odd[0] = 20;
#pragma omp target update to(Odd)
#pragma omp target map(Sum, Linked)
  {
    Weights[9 + Direct] = 7;
    // DIRECT: SUMMARY: AddressSanitizer: global-buffer-overflow {{.*}}.cpp:[[#@LINE-1]]:
    Sum += load(Odd, -Pointer);
    Sum += Primes[2 + Constant];
    // CONSTANT: SUMMARY: AddressSanitizer: global-buffer-overflow {{.*}}.cpp:[[#@LINE-1]]:
    Linked[3 + Link] = 4;
    // LINK: SUMMARY: AddressSanitizer: global-buffer-overflow {{.*}}.cpp:[[#@LINE-1]]:
    Sum += load("abc", 3 + String);
  }
#pragma omp target update from(Weights)
  EXPECT_EQ(Sum + Weights[9] + Weights[2] + Linked[3], 25 + 7 + 3 + 4);
}

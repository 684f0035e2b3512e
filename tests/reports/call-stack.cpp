// Frames are complete whether or not they were inlined, and the summary names
// the user's line even if the access is in a library's header.
// RUN: %build
// RUN: %run 2>&1 | count 0
// RUN: %fails %run swap 2>&1 | FileCheck %s

#include "Test.h"
#include <utility>

__attribute__((always_inline)) inline void exchange(int *Values, int I) {
  std::swap(Values[0], Values[I]);
  // CHECK: #0 {{.*}} in {{.*}}swap{{.*}}/c++/
  // CHECK-NEXT: #1 {{.*}} in exchange(int*, int) {{.*}}.cpp:[[#BUG:@LINE-2]]:
}

__attribute__((noinline)) void inner(int *Values, int I) {
  exchange(Values, I);
  // CHECK-NEXT: #2 {{.*}} in inner(int*, int) {{.*}}.cpp:[[#@LINE-1]]:
}

__attribute__((noinline)) void outer(int *Values, int I) {
  inner(Values, I);
  // CHECK-NEXT: #3 {{.*}} in outer(int*, int) {{.*}}.cpp:[[#@LINE-1]]:
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  int Values[3] = {1, 2, 3}, Last = 2 + bug("swap");
#pragma omp target parallel num_threads(2) map(Values)
  if (omp_get_thread_num() == 1)
    outer(Values, Last);
  // CHECK-NEXT: #4 {{.*}} in main {{.*}}.cpp:[[#@LINE-1]]:
  // CHECK-NEXT: #5 {{.*}} in target region {{.*}}.cpp:[[#@LINE-4]]:1
  // CHECK: SUMMARY: AddressSanitizer: heap-buffer-overflow {{.*}}.cpp:[[#BUG]]:{{[0-9]+}} in exchange(int*, int)
  EXPECT_EQ(Values[0], 3);
}

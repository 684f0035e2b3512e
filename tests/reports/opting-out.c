// LEVELS: -O0 -O2
// RUN: echo fun:ignored > %t.list
// RUN: %build -fsanitize-ignorelist=%t.list -fsanitize=undefined -fsanitize-recover=address
// RUN: %fails %run 2>&1 | FileCheck %s

#pragma omp begin declare target
#if !__has_feature(address_sanitizer)
#error "both sides must know that they are checked"
#endif

__attribute__((no_sanitize("address"))) static void exempt(volatile int *P) {
  P[2] = 1;
}
static void ignored(volatile int *P) { P[3] = 1; }
static void checked(volatile int *P) { P[4] = 1; }
// CHECK: SUMMARY: AddressSanitizer: heap-buffer-overflow {{.*}} in checked
#pragma omp end declare target

int main(void) {
  int Values[2];
#pragma omp target map(from : Values)
  {
    exempt(Values);
    ignored(Values);
    checked(Values);
  }
}

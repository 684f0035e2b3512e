// The device prints what the host's printf does.
//
// RUN: %build_plain && %t host > %t.expected
// RUN: FileCheck %s < %t.expected
// RUN: %run | diff %t.expected -
// RUN: %build && %run | diff %t.expected -
// RUN: env LIBOMPTARGET_ASAN=0 %run | diff %t.expected -
// LEVELS: -O0 -O2

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

static void print(int One, const char *Null) {
  // CHECK: no arguments, 100%
  printf("no arguments, 100%%\n");
  printf("%d %i %u %o %x %X\n", -One, One, -One, 8 * One, 255, 255);
  printf("%hhd %hu %c %c\n", (signed char)-One, (unsigned short)-One, 'a', 'b');
  printf("%d %ld %d %llu %zu %td %jd\n", One, INT64_MIN, 2, ~0ULL, sizeof(int),
         (ptrdiff_t)-5, (intmax_t)6);
  printf("%d %f %e %G %a %.2lf\n", One, 1.5f, 1e300, 1e-10, 0.75, One / 3.0);
  printf("[%5d] [%-5d] [%+d] [% d] [%05d] [%#x] [%.3d]\n", 1, 2, 3, 4, 5, 6, 7);
  printf("[%*d] [%*d] [%.*f] [%*.*s]\n", 4, 1, -4, 2, 1, 0.25, 6, 2, "abc");
  printf("[%s] [%8s] [%-8s] [%.0s] [%.*s] [%s]\n", "a", "b", "c", "d", -1, "e",
         "");
  printf("%s %s %p %p\n", Null, "after", (void *)0x1234, (void *)Null);
  printf("one ");
  // CHECK: one line
  printf("line\n");
}

int main(int Count, char **Arguments) {
  if (Count > 1) {
    print(1, NULL);
    return 0;
  }
#pragma omp target
  print(Count, NULL);
}

// C's other output functions, each to the stream that it names.
// DEFINE: %{check} = %run > %t.out 2> %t.err && \
// DEFINE:   FileCheck %s --match-full-lines < %t.out && \
// DEFINE:   FileCheck %s --match-full-lines --check-prefix=ERR < %t.err
// RUN: %build && %{check}
// RUN: %build_plain -fno-builtin && %{check}
// LEVELS: -O0 -O2

#include <stdio.h>

static void say(FILE *Stream, const char *Text) { fputs(Text, Stream); }

int main(void) {
  int Result = 0;
#pragma omp target map(Result)
  {
    puts("100% of a line");
    // CHECK: 100% of a line
    fprintf(stderr, "%d and %.1f\n", 7, 0.5);
    // ERR: 7 and 0.5
    fprintf(stdout, "%s", "to ");
    say(stdout, "stdout");
    Result = putchar('!');
    fputc('\n', stdout);
    // CHECK-NEXT: to stdout!
    say(stderr, "to stderr");
    putc('\n', stderr);
    // ERR-NEXT: to stderr
    printf("flushed: %d\n", fflush(stdout));
    // CHECK-NEXT: flushed: 0
  }
  return Result != '!';
}

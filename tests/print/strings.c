// A string is copied when it is printed, from whichever memory holds it.
//
// RUN: %build_plain && %run | FileCheck %s --match-full-lines
// RUN: %build && %run | FileCheck %s --match-full-lines
// LEVELS: -O1 -O3

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#pragma omp begin declare target
char Global[] = "global";
char Shared[2] __attribute__((loader_uninitialized));
#pragma omp allocate(Shared) allocator(omp_pteam_mem_alloc)
#pragma omp end declare target

int main(void) {
  char Mapped[] = "mapped", Format[] = "format %d\n";
  char Unterminated[] = {'a', 'b', 'c'};
#pragma omp target map(to : Mapped, Format, Unterminated)
  {
    char Local[] = "local";
    char *Heap = malloc(2);
    Heap[0] = 'h';
    Shared[0] = 's';
    Heap[1] = Shared[1] = 0;
    // CHECK: global mapped local h s abc
    printf("%s %s %s %s %s %.3s\n", Global, Mapped, Local, Heap, Shared,
           Unterminated);
    Global[0] = Mapped[0] = Local[0] = 'X';
    free(Heap);
    // CHECK-NEXT: Xlobal Xapped Xocal
    printf("%s %s %s\n", Global, Mapped, Local);
    // CHECK-NEXT: format 7
    printf(Format, 7);
  }
}

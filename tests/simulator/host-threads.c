// Kernels run on as many threads as were asked for.
//
// RUN: %stock_openmp --offload-arch=gfx1100 %s -o %t
// RUN: %amdgpu-sim --threads 1 %t > %t.out
// RUN: %amdgpu-sim --threads 6 %t >> %t.out
// RUN: FileCheck %s < %t.out
//
// CHECK:      100000 with [[#ENTRIES:]] entries
// CHECK-NEXT: 100000 with [[#ENTRIES + 5]] entries

#include <dirent.h>
#include <stdio.h>

int main(void) {
  int Count = 0;
#pragma omp target data map(Count)
  {
#pragma omp target teams distribute parallel for map(Count)
    for (int I = 0; I < 100000; ++I)
#pragma omp atomic
      ++Count;
  }

  int Entries = 0;
  DIR *Threads = opendir("/proc/self/task");
  while (readdir(Threads))
    ++Entries;
  printf("%d with %d entries\n", Count, Entries);
}

// RUN: %stock_openmp --offload-arch=gfx90a %s -o %t
// RUN: not --crash %amdgpu-sim %t | count 0
// RUN: %really_free not --crash %amdgpu-sim --large-bar %t | FileCheck %s
//
// CHECK:     the host reads 8 and 3
// CHECK-NOT: freed

#include <omp.h>
#include <stdio.h>

static int Global = 3;
#pragma omp declare target to(Global)

int main(void) {
  int *Block = omp_target_alloc(4 << 20, 0), *OnDevice = NULL;
  *Block = 7;
#pragma omp target is_device_ptr(Block) map(from : OnDevice)
  {
    ++*Block;
    OnDevice = &Global;
  }
  printf("the host reads %d and %d\n", *Block, *OnDevice);
  fflush(stdout);
  omp_target_free(Block, 0);
  printf("freed memory holds %d\n", *Block);
}

// A caller's runtime sees a HIP kernel's overrun, under AMD's HIP. XNACK is off,
// and without PCIe atomics HIP would refuse a kernel that may use hostcall.
// REQUIRES: hip
// RUN: %stock_clang --target=amdgcn-amd-amdhsa -nogpulib -ffreestanding -O2 \
// RUN:   -emit-llvm -c %examples/runtime/watch.c -o %t.bc
// RUN: %hip_compile --offload-arch=gfx90a,gfx942,gfx1100 -I%examples/runtime \
// RUN:   -Xarch_device -fsanitize=address -fsanitize-address-gpu-runtime=external \
// RUN:   -fsanitize-address-gpu-runtime-lib=%t.bc %s -o %t.o
// RUN: %clangxx %t.o %hip_link -o %t
// RUN: %rocm-sim -- %t 2>&1 | FileCheck %s
// RUN: %rocm-sim --arch gfx90a -- %t 2>&1 | FileCheck %s
// RUN: %rocm-sim --arch gfx942 -- %t 2>&1 | FileCheck %s
// CHECK-NOT:  {{.}}
// CHECK:      100 threads: read 400, written 400, overrun 0, last 99
// CHECK-NEXT: 101 threads: read 400, written 400, overrun 4, last 99
// CHECK-NOT:  {{.}}

#include "Inputs/Hip.h"

#define Watched Declared
#include "watch.h"
#undef Watched

__attribute__((device)) Watch Watched;

__attribute__((global)) void addIndex(int *Values, unsigned Count) {
  unsigned Index = __builtin_amdgcn_workitem_id_x();
  Values[Index] = Index + (Index < Count ? Values[Index] : 0);
}

int main() {
  unsigned Count = 100;
  int *Values = nullptr;
  Watch *Counts = nullptr;
  HIP(hipMalloc(&Values, Count * sizeof(int)));
  HIP(hipGetSymbolAddress(&Counts, &Watched));

  for (unsigned Threads = Count; Threads <= Count + 1; ++Threads) {
    Watch Seen = {uint64_t(Values), uint64_t(Values + Count), 0, 0, 0};
    HIP(hipMemset(Values, 0, Count * sizeof(int)));
    HIP(hipMemcpy(Counts, &Seen, sizeof(Seen), AnyDirection));
    void *Arguments[] = {&Values, &Count};
    HIP(hipLaunchKernel(reinterpret_cast<void *>(addIndex), {1, 1, 1},
                        {Threads, 1, 1}, Arguments, 0, nullptr));
    int Last = 0;
    HIP(hipMemcpy(&Last, Values + Count - 1, sizeof(Last), AnyDirection));
    HIP(hipMemcpy(&Seen, Counts, sizeof(Seen), AnyDirection));
    printf("%u threads: read %lu, written %lu, overrun %lu, last %d\n", Threads,
           Seen.Read, Seen.Written, Seen.Overrun, Last);
  }
  HIP(hipFree(Values));
}

// With XNACK, the stock toolchain's kernels reach the host's own memory.
//
// RUN: %stock_openmp --offload-arch=gfx90a %s -o %t
// RUN: %amdgpu-sim --xnack %t
// RUN: env HSA_XNACK=1 %amdgpu-sim %t
//
// DEFINE: %{faults} = 2>&1 | grep -i "memory access fault"
// RUN: not --crash %amdgpu-sim %t %{faults}
// RUN: env HSA_XNACK=0 not --crash %amdgpu-sim --xnack %t %{faults}
// RUN: not --crash %amdgpu-sim --xnack %t unmapped %{faults}
// RUN: not --crash %amdgpu-sim --xnack %t protected %{faults}
// RUN: not --crash %amdgpu-sim --xnack %t read-only %{faults}
//
// A code object that asks for one mode runs only in that.
// RUN: %stock_openmp --offload-arch=gfx90a:xnack+ %s -o %t.on
// RUN: %amdgpu-sim --xnack %t.on
// RUN: %expect_status 125 %amdgpu-sim %t.on 2>&1 | grep "off; --xnack turns it on"
// RUN: not --crash %amdgpu-sim --arch gfx90a %t.on
// RUN: %stock_openmp --offload-arch=gfx90a:xnack- %s -o %t.off
// RUN: %expect_status 125 %amdgpu-sim --xnack %t.off 2>&1 | grep "XNACK is on"
//
// RUN: %expect_status 125 %amdgpu-sim --xnack --arch gfx1100 %t 2>&1 \
// RUN:   | grep "gfx1100 has no XNACK"

#include "../support/Test.h"
#include <sys/mman.h>

#pragma omp requires unified_shared_memory

static int Global = 5;

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  enum { Size = 4096 };
  int *Heap = iota(100), Sum = 0, Bits = 0;
  int *Page = mmap(NULL, Size, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const char *Text = "abc";
  // The second kernel must not rely on what the first has found.
  for (int Round = 1; Round <= 2; ++Round) {
#pragma omp target teams distribute parallel for reduction(+ : Sum)            \
    map(Global, Bits)
    for (int I = 0; I < 100; ++I) {
      Page[I] = Heap[I] + Global + Text[1];
      Sum += Heap[I];
#pragma omp atomic
      Bits |= 1 << I % 8;
    }
    EXPECT_EQ(Sum, Round * 4950);
    EXPECT_EQ(Bits, 255);
    if (bug("unmapped"))
      munmap(Page, Size);
    if (bug("protected") || bug("read-only"))
      mprotect(Page, Size, bug("protected") ? PROT_NONE : PROT_READ);
  }
  EXPECT_EQ(Page[99], 99 + 5 + 'b');
}

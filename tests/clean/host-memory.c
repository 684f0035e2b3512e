// Pinned, shared and locked memory is good on every device, and has bounds.
// REQUIRES: two-gpus
// RUN: %build
// RUN: %amdgpu-sim --devices 2 -- %t 2>&1 | count 0
// RUN: %fails %run pinned 2>&1 | FileCheck %s

#include "Test.h"

void *llvm_omp_target_lock_mem(void *, size_t, int);
void llvm_omp_target_unlock_mem(void *, int);

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  int *Pinned = omp_alloc(16, llvm_omp_target_host_mem_alloc);
  int *Shared = omp_alloc(16, llvm_omp_target_shared_mem_alloc);
  int *Peer = omp_target_alloc(16, 0), *Host = iota(4),
      Last = 3 + bug("pinned");
  int *Locked = llvm_omp_target_lock_mem(Host, 16, 0);
  Pinned[3] = Shared[3] = 1;
  for (int Device = 0; Device < omp_get_num_devices(); ++Device) {
#pragma omp target device(Device) is_device_ptr(Pinned, Shared, Peer, Locked)
    {
      Peer[3] = Pinned[Last];
      // CHECK: is 0 bytes after the 16-byte region from llvm_omp_target_alloc_host
      Shared[3] += Peer[3] + Locked[3];
    }
  }
  EXPECT_EQ(Shared[3], 9);
#pragma omp target map(Pinned[0 : 4])
  ++Pinned[3];
  EXPECT_EQ(Pinned[3], 2);
  llvm_omp_target_unlock_mem(Host, 0);
  omp_free(Pinned, llvm_omp_target_host_mem_alloc);
  omp_free(Shared, llvm_omp_target_shared_mem_alloc);
  free(Host);
}

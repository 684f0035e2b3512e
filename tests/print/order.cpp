// Output keeps its place among the host's, though stdout is a buffered pipe,
// and each thread's comes whole and in order.
//
// RUN: %build_plain && %amdgpu-sim --devices 2 -- %t > %t.out
// RUN: FileCheck %s < %t.out
// RUN: grep -c '^thread [0-9]* step [01]$' %t.out | grep -x 1024
// RUN: sort -u %t.out | grep -c ^thread | grep -x 1024
// REQUIRES: two-gpus
// LEVELS: -O2

#include <cstdio>

struct Object {
  Object() { std::printf("constructed\n"); }
  ~Object() { std::printf("destroyed\n"); }
};
#pragma omp begin declare target device_type(nohost)
Object Global;
#pragma omp end declare target

int main() {
  // CHECK: constructed
  // CHECK: host 0
  // CHECK-NEXT: device 0
  // CHECK-NEXT: host 1
  // CHECK-NEXT: device 1
#pragma omp target device(0)
  {
  }
#pragma omp target device(1)
  {
  }
  for (int Device = 0; Device < 2; ++Device) {
    std::printf("host %d\n", Device);
#pragma omp target device(Device)
    std::printf("device %d\n", Device);
  }

  // CHECK-NEXT: deferred
  // CHECK-NEXT: waited
#pragma omp target nowait
  std::printf("deferred\n");
#pragma omp taskwait
  std::printf("waited\n");

  // CHECK: thread 300 step 0
  // CHECK: thread 300 step 1
#pragma omp target teams distribute parallel for num_teams(4)
  for (int Thread = 0; Thread < 512; ++Thread)
    for (int Step = 0; Step < 2; ++Step)
      std::printf("thread %d step %d\n", Thread, Step);

  // CHECK: the end
  // CHECK-NOT: thread
  // CHECK: destroyed
  std::printf("the end\n");
}

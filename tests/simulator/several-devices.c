// RUN: %stock_openmp --offload-arch=gfx942 %s -o %t
// RUN: %amdgpu-sim --devices 3 %t | FileCheck %s

#include <omp.h>
#include <stdio.h>

// Larger than what libomptarget copies asynchronously.
enum { Count = 1 << 19 };

static int Visits;
#pragma omp declare target to(Visits)

int main(void) {
  // CHECK: 3 devices
  printf("%d devices\n", omp_get_num_devices());

  // Each device adds its number to the data, and passes it on.
  int *Previous = NULL;
  for (int Device = 0; Device < 3; ++Device) {
    int *Data = omp_target_alloc(Count * sizeof(int), Device), Last = 0;
    if (Previous)
      omp_target_memcpy(Data, Previous, Count * sizeof(int), 0, 0, Device,
                        Device - 1);
#pragma omp target teams distribute parallel for device(Device)                \
    is_device_ptr(Data)
    for (int I = 0; I < Count; ++I)
      Data[I] = Device ? Data[I] + omp_get_device_num() : I;

    int Seen = 0;
#pragma omp target device(Device) is_device_ptr(Data) map(from : Last, Seen)
    {
      Last = Data[Count - 1];
      Seen = ++Visits;
    }
    // CHECK-NEXT: 524287 after 1 visit
    // CHECK-NEXT: 524288 after 1 visit
    // CHECK-NEXT: 524290 after 1 visit
    printf("%d after %d visit\n", Last, Seen);
    Previous = Data;
  }
}

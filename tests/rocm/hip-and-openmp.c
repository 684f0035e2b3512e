// An OpenMP program shares its memory with AMD's HIP, under all the checks.
// REQUIRES: hip
// LEVELS: -O2
// RUN: %hip_compile --offload-arch=%arch %inputs/count.hip -o %t.o
// RUN: %build -fsanitize-address-gpu-checks=data %t.o %hip_link
// RUN: %rocm-sim -- %t 2>&1 | count 0
// RUN: %rocm-sim --large-bar -- %t large-bar 2>&1 | count 0
// RUN: %fails %rocm-sim -- %t overrun 2>&1 | FileCheck %s --check-prefix=OVERFLOW
// RUN: %fails %rocm-sim -- %t unwritten 2>&1 | FileCheck %s --check-prefix=UNWRITTEN

#include "Inputs/Hip.h"
#include "Test.h"

enum { Count = 100, Bytes = Count * sizeof(int), Total = 4950 };

void countUpInHip(int *Values, unsigned Count);

static int sum(const int *Values, int Length) {
  int Sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : Sum)            \
    is_device_ptr(Values)
  for (int I = 0; I < Length; ++I)
    // OVERFLOW: ERROR: AddressSanitizer: heap-buffer-overflow
    // OVERFLOW: #0 {{.*}} in sum {{.*}}hip-and-openmp.c:[[@LINE+4]]
    // OVERFLOW: 0 bytes after the 400-byte region that was {{.*}} allocated by another library
    // UNWRITTEN: ERROR: AddressSanitizer: uninitialized-read
    // UNWRITTEN: #0 {{.*}} in sum {{.*}}hip-and-openmp.c:[[@LINE+1]]
    Sum += Values[I];
  return Sum;
}

static void negate(int *Values) {
#pragma omp target teams distribute parallel for is_device_ptr(Values)
  for (int I = 0; I < Count; ++I)
    Values[I] = -Values[I];
}

static void share(int *Values) {
  countUpInHip(Values, Count);
  EXPECT_EQ(sum(Values, Count + bug("overrun")), Total);
  negate(Values);
  int Host[Count];
  HIP(hipMemcpy(Host, Values, Bytes, AnyDirection));
  EXPECT_EQ(Host[Count - 1], 1 - Count);
  Host[0] = 7;
  HIP(hipMemcpy(Values, Host, Bytes, AnyDirection));
  EXPECT_EQ(sum(Values, Count), 7 - Total);
}

static void useHipsMemory(void) {
  int *Device, *Managed, *Pinned, *Registered = malloc(Bytes);
  HIP(hipMalloc((void *)&Device, Bytes));
  HIP(hipMallocManaged((void *)&Managed, Bytes, /*Flags=*/1));
  HIP(hipHostMalloc((void *)&Pinned, Bytes, /*Flags=*/0));
  HIP(hipHostRegister(Registered, Bytes, /*Flags=*/0));
  share(Device);
  share(Managed);
  share(Pinned);
  share(Registered);
  EXPECT_EQ(Managed[1] + Pinned[1] + Registered[1], -3);

  // As the device copy of a host array.
  int Host[Count];
  omp_target_associate_ptr(Host, Device, Bytes, 0, 0);
  countUpInHip(Device, Count);
#pragma omp target update from(Host)
  EXPECT_EQ(Host[Count - 1], Count - 1);
  omp_target_disassociate_ptr(Host, 0);

  // As host data that is mapped.
  int *Shared[] = {Managed, Pinned, Registered};
  for (int I = 0; I < 3; ++I) {
    int *Values = Shared[I];
    countUpInHip(Values, Count);
#pragma omp target map(Values[ : Count])
    Values[0] = Values[Count - 1];
    EXPECT_EQ(Values[0], Count - 1);
  }

  HIP(hipHostUnregister(Registered));
  free(Registered);
  HIP(hipFree(Pinned));
  HIP(hipFree(Managed));
  HIP(hipFree(Device));
}

enum Writer { Kernel, Copy, Copy2D, Fill };

/// Returns the sum of what it wrote.
static int writeInHip(int *Values, enum Writer How) {
  int *Source = iota(Count);
  if (How == Kernel)
    countUpInHip(Values, Count);
  if (How == Copy)
    HIP(hipMemcpy(Values, Source, Bytes, AnyDirection));
  if (How == Copy2D)
    HIP(hipMemcpy2D(Values, 40, Source, 40, 40, Bytes / 40, AnyDirection));
  if (How == Fill)
    HIP(hipMemset(Values, 0, Bytes));
  HIP(hipDeviceSynchronize());
  free(Source);
  return How == Fill ? 0 : Total;
}

static void writeOurMemory(enum Writer How) {
  int *Allocated = omp_target_alloc(Bytes, 0);
  int Expected = bug("unwritten") ? 0 : writeInHip(Allocated, How);
  EXPECT_EQ(sum(Allocated, Count), Expected);
  omp_target_free(Allocated, 0);

  int *Mapped = malloc(Bytes), Sum = 0;
#pragma omp target data map(from : Mapped[ : Count])
  {
#pragma omp target data use_device_ptr(Mapped)
    writeInHip(Mapped, How);
#pragma omp target map(Sum)
    for (int I = 0; I < Count; ++I)
      Sum += Mapped[I];
  }
  EXPECT_EQ(Sum, Expected);
  EXPECT_EQ(Mapped[Count - 1], Expected ? Count - 1 : 0);
  free(Mapped);
}

static void updateThroughHip(void) {
  int *Mapped = iota(Count), Sum = 0;
#pragma omp target data map(to : Mapped[ : Count])
  {
    int *Host = Mapped;
#pragma omp target
    Mapped[1] = -1;
#pragma omp target data use_device_ptr(Mapped)
    {
      HIP(hipMemcpy(Host, Mapped, Bytes, AnyDirection));
      EXPECT_EQ(Host[1], -1);
      Host[2] = -2;
      HIP(hipMemcpy(Mapped, Host, Bytes, AnyDirection));
    }
#pragma omp target map(from : Sum)
    Sum = Mapped[1] + Mapped[2];
  }
  EXPECT_EQ(Sum, -3);
  free(Mapped);
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  useHipsMemory();
  writeOurMemory(Kernel);
  // HIP has the CPU fill and copy memory that it did not allocate.
  if (bug("large-bar")) {
    writeOurMemory(Fill);
    writeOurMemory(Copy);
    writeOurMemory(Copy2D);
    updateThroughHip();
  }
}

// Packets that HIP sends and libomptarget does not, through AMD's HSA runtime.
// RUN: %stock_clang -fopenmp -I%S/../support -idirafter %rocr/include %s \
// RUN:   -L%rocr/lib -lhsa-runtime64 -Wl,--allow-shlib-undefined -o %t
// RUN: %rocm-sim --arch gfx90a -- %t 2>&1 | count 0
// RUN: %rocm-sim --arch gfx1100 --pcie-atomics -- %t 2>&1 | count 0
// RUN: %rocm-sim --arch gfx1201 -- %t 2>&1 | count 0
// RUN: %rocm-sim --arch gfx90a -- %t unknown 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// RUN: not --crash %rocm-sim --arch gfx90a --verbose -- %t unmapped 2>&1 \
// RUN:   | FileCheck %s --check-prefix=UNMAPPED

#include "HsaMemory.h"
#include "Test.h"

#include <sys/mman.h>

enum { Side = 8, Bytes = Side * Side * Side * sizeof(int) };
typedef int Cube[Side][Side][Side];

static hsa_signal_t newSignal(hsa_signal_value_t Value) {
  hsa_signal_t Signal;
  EXPECT_EQ(hsa_signal_create(Value, 0, NULL, &Signal), 0);
  return Signal;
}

static hsa_signal_value_t await(hsa_signal_t Signal) {
  return hsa_signal_wait_scacquire(Signal, HSA_SIGNAL_CONDITION_EQ, 0,
                                   UINT64_MAX, HSA_WAIT_STATE_BLOCKED);
}

static void *lock(Cube Memory) {
  void *Address = NULL;
  EXPECT_EQ(hsa_amd_memory_lock(Memory, Bytes, NULL, 0, &Address), 0);
  return Address;
}

static void copyBox(void) {
  static Cube Source, Result;
  memcpy(Source, iota(Bytes / sizeof(int)), Bytes);
  const size_t Row = sizeof(Source[0][0]), Slice = sizeof(Source[0]);
  hsa_pitched_ptr_t From = {lock(Source), Row, Slice};
  hsa_pitched_ptr_t To = {allocateVram(Bytes), Row, Slice};
  // This runs one of ROCr's kernels, which have 64 lanes on every GPU.
  EXPECT_EQ(hsa_amd_memory_fill(To.base, -1, Bytes / sizeof(int)), 0);
  // UNMAPPED: amdgpu-sim: note: a copy faults on address
  // UNMAPPED: Memory access fault by GPU node-1
  if (bug("unmapped"))
    From.base =
        mmap(NULL, Bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

  hsa_amd_profiling_async_copy_enable(true);
  hsa_dim3_t FromCorner = {4, 2, 3}, ToCorner = {8, 0, 1}, Size = {12, 4, 2};
  hsa_signal_t Start = newSignal(1), Done = newSignal(1);
  EXPECT_EQ(hsa_amd_memory_async_copy_rect(&To, &ToCorner, &From, &FromCorner,
                                           &Size, firstGpu(), hsaHostToDevice,
                                           1, &Start, Done),
            0);
  uint64_t Before, After;
  hsa_system_get_info(HSA_SYSTEM_INFO_TIMESTAMP, &Before);
  hsa_signal_store_screlease(Start, 0);
  await(Done);
  hsa_amd_profiling_async_copy_time_t Time;
  hsa_amd_profiling_get_async_copy_time(Done, &Time);
  EXPECT_EQ(hsa_memory_copy(Result, To.base, Bytes), 0);
  hsa_system_get_info(HSA_SYSTEM_INFO_TIMESTAMP, &After);
  EXPECT_EQ(Before <= Time.start && Time.start <= Time.end && Time.end <= After,
            1);

  for (int Z = 0; Z < Side; ++Z)
    for (int Y = 0; Y < Side; ++Y)
      for (int X = 0; X < Side; ++X) {
        int IsInside = 2 <= X && X < 5 && Y < 4 && 1 <= Z && Z < 3;
        EXPECT_EQ(Result[Z][Y][X], IsInside ? Source[Z + 2][Y + 2][X - 1] : -1);
      }
}

static void onError(hsa_status_t Status, hsa_queue_t *Queue, void *Data) {
  // UNKNOWN: amdgpu-sim: error: AMD's packets of format 99 are not simulated
  // UNKNOWN: invalid format: 1
  printf("invalid format: %d\n",
         Status == HSA_STATUS_ERROR_INVALID_PACKET_FORMAT);
  fflush(stdout);
  _Exit(0);
}

static void awaitValue(void) {
  hsa_queue_t *Queue;
  EXPECT_EQ(hsa_queue_create(firstGpu(), 64, HSA_QUEUE_TYPE_SINGLE, onError,
                             NULL, 0, 0, &Queue),
            0);
  hsa_signal_t Awaited = newSignal(0x104), Done = newSignal(1);
  hsa_amd_barrier_value_packet_t *Packet = Queue->base_address;
  Packet->signal = Awaited;
  Packet->mask = 0xff;
  Packet->cond = HSA_SIGNAL_CONDITION_GTE;
  Packet->value = 5;
  Packet->completion_signal = Done;
  Packet->header.AmdFormat =
      bug("unknown") ? 99 : HSA_AMD_PACKET_TYPE_BARRIER_VALUE;
  __atomic_store_n(&Packet->header.header, HSA_PACKET_TYPE_VENDOR_SPECIFIC,
                   __ATOMIC_RELEASE);
  hsa_signal_store_screlease(Queue->doorbell_signal,
                             hsa_queue_add_write_index_relaxed(Queue, 1));

  const uint64_t Nanoseconds = 20000000;
  EXPECT_EQ(hsa_signal_wait_scacquire(Done, HSA_SIGNAL_CONDITION_EQ, 0,
                                      Nanoseconds, HSA_WAIT_STATE_BLOCKED),
            1);
  hsa_signal_store_screlease(Awaited, 0x105);
  await(Done);
  EXPECT_EQ(hsa_queue_load_read_index_scacquire(Queue), 1);
  EXPECT_EQ(hsa_queue_destroy(Queue), 0);
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  EXPECT_EQ(hsa_init(), 0);
  copyBox();
  awaitValue();
  EXPECT_EQ(hsa_shut_down(), 0);
}

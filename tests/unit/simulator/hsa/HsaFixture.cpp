//===- HsaFixture.cpp - Drives the runtime through the HSA API ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HsaFixture.h"

#include "common/Config.h"

#include "llvm/ADT/STLExtras.h"

#include <atomic>
#include <fstream>
#include <iterator>
#include <thread>

namespace amdgpusim {

static std::atomic<uint32_t> Failure;
static hsa_amd_gpu_memory_fault_info_t LastFault;

static hsa_status_t onEvent(const hsa_amd_event_t *Event, void *) {
  LastFault = Event->memory_fault;
  Failure = Hsa::MemoryFault;
  return HSA_STATUS_SUCCESS;
}

static void onQueueError(hsa_status_t Status, hsa_queue_t *, void *) {
  Failure = Status;
}

static void check(hsa_status_t Status) {
  EXPECT_EQ(Status, HSA_STATUS_SUCCESS);
}

std::string Hsa::codeObject() {
  std::ifstream File(std::string(KERNELS_DIR "/Kernels.") + ArchUnderTest +
                     ".hsaco");
  return {std::istreambuf_iterator<char>(File), {}};
}

void Hsa::SetUp() {
  Config Options;
  Options.Arch = ArchUnderTest;
  Options.Devices = 2;
  Options.Threads = 2;
  Options.ResidentGroups = ResidentGroups;
  ::setenv(Config::Variable, Options.serialize().c_str(), /*overwrite=*/1);
  GTEST_FLAG_SET(death_test_style, "threadsafe");

  ASSERT_EQ(hsa_init(), HSA_STATUS_SUCCESS);
  check(hsa_amd_register_system_event_handler(onEvent, nullptr));
  check(hsa_iterate_agents(
      [](hsa_agent_t Agent, void *Fixture) {
        auto &Self = *static_cast<Hsa *>(Fixture);
        hsa_device_type_t Type = {};
        check(hsa_agent_get_info(Agent, HSA_AGENT_INFO_DEVICE, &Type));
        (Type == HSA_DEVICE_TYPE_CPU ? Self.Cpu : Self.Gpus.emplace_back()) =
            Agent;
        return HSA_STATUS_SUCCESS;
      },
      this));
  ASSERT_EQ(Gpus.size(), 2U);

  std::string Elf = codeObject();
  hsa_code_object_t Object = {};
  check(hsa_code_object_deserialize(Elf.data(), Elf.size(), "", &Object));
  check(hsa_executable_create_alt(
      HSA_PROFILE_FULL, HSA_DEFAULT_FLOAT_ROUNDING_MODE_NEAR, "", &Executable));
  check(hsa_executable_load_code_object(Executable, Gpus[0], Object, ""));
  check(hsa_executable_freeze(Executable, ""));
  check(hsa_code_object_destroy(Object));
}

void Hsa::TearDown() {
  for (hsa_queue_t *Queue : Queues)
    check(hsa_queue_destroy(Queue));
  for (hsa_signal_t Signal : Signals)
    check(hsa_signal_destroy(Signal));
  for (void *Pointer : Allocations)
    check(hsa_amd_memory_pool_free(Pointer));
  check(hsa_executable_destroy(Executable));
  check(hsa_shut_down());
  EXPECT_EQ(Failure.exchange(0), 0U)
      << "a failure that the test did not expect";
}

hsa_amd_memory_pool_t Hsa::poolOf(hsa_agent_t Agent) const {
  hsa_amd_memory_pool_t First = {};
  hsa_amd_agent_iterate_memory_pools(
      Agent,
      [](hsa_amd_memory_pool_t Pool, void *Out) {
        *static_cast<hsa_amd_memory_pool_t *>(Out) = Pool;
        return HSA_STATUS_INFO_BREAK;
      },
      &First);
  return First;
}

uint32_t *Hsa::allocate(hsa_agent_t Owner, size_t Bytes) {
  void *&Pointer = Allocations.emplace_back();
  check(hsa_amd_memory_pool_allocate(poolOf(Owner), Bytes, 0, &Pointer));
  return static_cast<uint32_t *>(Pointer);
}

uint32_t *Hsa::shared(size_t Bytes) {
  uint32_t *Words = allocate(Cpu, Bytes);
  check(hsa_amd_agents_allow_access(Gpus.size(), Gpus.data(), nullptr, Words));
  std::memset(Words, 0, Bytes);
  return Words;
}

void Hsa::release(void *Pointer) {
  check(hsa_amd_memory_pool_free(Pointer));
  llvm::erase(Allocations, Pointer);
}

uint32_t Hsa::peek(const uint32_t *Word) const {
  uint32_t Value = 0;
  check(hsa_memory_copy(&Value, Word, sizeof(Value)));
  return Value;
}

hsa_signal_t Hsa::newSignal(int64_t Value) {
  check(hsa_signal_create(Value, 0, nullptr, &Signals.emplace_back()));
  return Signals.back();
}

hsa_queue_t *Hsa::newQueue() {
  check(hsa_queue_create(Gpus[0], 64, HSA_QUEUE_TYPE_MULTI, onQueueError,
                         nullptr, UINT32_MAX, UINT32_MAX,
                         &Queues.emplace_back()));
  return Queues.back();
}

void Hsa::destroy(hsa_queue_t *Queue) {
  check(hsa_queue_destroy(Queue));
  llvm::erase(Queues, Queue);
}

void Hsa::getSymbolInfo(const std::string &Name, int Attribute, void *Value) {
  hsa_executable_symbol_t Symbol = {};
  check(hsa_executable_get_symbol_by_name(Executable, Name.c_str(), Gpus.data(),
                                          &Symbol));
  check(hsa_executable_symbol_get_info(
      Symbol, hsa_executable_symbol_info_t(Attribute), Value));
}

template <typename Packet>
static void publish(hsa_queue_t *To, Packet Body, uint16_t Header) {
  uint64_t Index = hsa_queue_add_write_index_relaxed(To, 1);
  while (Index - hsa_queue_load_read_index_scacquire(To) >= To->size)
    std::this_thread::yield();
  Packet &Slot = static_cast<Packet *>(To->base_address)[Index % To->size];
  Body.header = HSA_PACKET_TYPE_INVALID;
  Slot = Body;
  __atomic_store_n(&Slot.header, Header, __ATOMIC_RELEASE);
  hsa_signal_store_relaxed(To->doorbell_signal, Index);
}

hsa_signal_t Hsa::submit(hsa_queue_t *To, const Launch &What) {
  const std::string Name = What.Kernel + ".kd";
  auto SizeOr = [&](int64_t Size, int Attribute) -> uint32_t {
    return Size < 0 ? symbolInfo<uint32_t>(Name, Attribute) : Size;
  };

  hsa_kernel_dispatch_packet_t Packet = {};
  Packet.setup = 3;
  std::tie(Packet.workgroup_size_x, Packet.workgroup_size_y,
           Packet.workgroup_size_z) = std::tuple_cat(What.Group);
  std::tie(Packet.grid_size_x, Packet.grid_size_y, Packet.grid_size_z) =
      std::tuple_cat(What.Grid);
  Packet.group_segment_size = SizeOr(
      What.LdsBytes, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE);
  Packet.private_segment_size =
      SizeOr(What.ScratchBytes,
             HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_PRIVATE_SEGMENT_SIZE);
  Packet.kernel_object =
      symbolInfo<uint64_t>(Name, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT);
  Packet.kernarg_address = shared();
  llvm::copy(What.Arguments, static_cast<uint64_t *>(Packet.kernarg_address));
  Packet.completion_signal = newSignal();
  publish(To, Packet,
          HSA_PACKET_TYPE_KERNEL_DISPATCH | What.WaitsForEarlier
                                                << HSA_PACKET_HEADER_BARRIER);
  return Packet.completion_signal;
}

void Hsa::submitBarrier(hsa_queue_t *To, hsa_signal_t Dependency) {
  hsa_barrier_and_packet_t Packet = {};
  Packet.dep_signal[2] = Dependency;
  publish(To, Packet, HSA_PACKET_TYPE_BARRIER_AND);
}

uint32_t Hsa::finish(hsa_signal_t Done) {
  while (hsa_signal_wait_scacquire(Done, HSA_SIGNAL_CONDITION_EQ, 0,
                                   TimestampHz / 1000, HSA_WAIT_STATE_BLOCKED))
    if (uint32_t Status = Failure.exchange(0)) {
      EXPECT_EQ(hsa_signal_load_scacquire(Done), 1) << "failed, yet completed";
      return Status;
    }
  return Completed;
}

void Hsa::waitUntilSet(const uint32_t *Flag) {
  while (!__atomic_load_n(Flag, __ATOMIC_ACQUIRE))
    std::this_thread::yield();
}

void Hsa::set(uint32_t *Flag) { __atomic_store_n(Flag, 1, __ATOMIC_RELEASE); }

const hsa_amd_gpu_memory_fault_info_t &Hsa::lastFault() const {
  return LastFault;
}

} // namespace amdgpusim

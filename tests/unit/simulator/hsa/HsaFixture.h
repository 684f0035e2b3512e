//===- HsaFixture.h - Drives the runtime through the HSA API ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_TESTS_UNIT_SIMULATOR_HSA_HSAFIXTURE_H
#define SIMULATOR_TESTS_UNIT_SIMULATOR_HSA_HSAFIXTURE_H

#include "common/Architecture.h"
#include "common/Hsa.h"

#include <gtest/gtest.h>

#include <array>
#include <string>
#include <vector>

namespace amdgpusim {

extern const char *const ArchUnderTest;

/// A dispatch. The segment sizes default to what the kernel needs.
struct Launch {
  std::string Kernel;
  std::vector<uint64_t> Arguments;
  std::array<uint32_t, 3> Grid = {1, 1, 1};
  std::array<uint16_t, 3> Group = {1, 1, 1};
  int64_t LdsBytes = -1;
  int64_t ScratchBytes = -1;
  bool WaitsForEarlier = false;
};

/// Two GPUs, the first of which has a queue and Kernels.cl loaded.
class Hsa : public testing::Test {
public:
  static constexpr unsigned ResidentGroups = 4;

  /// How work ended, if it was not with the status of a queue error.
  static constexpr uint32_t Completed = HSA_STATUS_SUCCESS;
  static constexpr uint32_t MemoryFault = HSA_STATUS_ERROR_MEMORY_FAULT;

  static uint64_t address(const void *Pointer) {
    return reinterpret_cast<uint64_t>(Pointer);
  }
  static std::string codeObject();

protected:
  void SetUp() override;
  void TearDown() override;

  hsa_amd_memory_pool_t poolOf(hsa_agent_t Agent) const;
  uint32_t *allocate(hsa_agent_t Owner, size_t Bytes);
  uint32_t *vram(size_t Bytes = 4) { return allocate(Gpus[0], Bytes); }
  /// Zeroed system memory that both GPUs can reach.
  uint32_t *shared(size_t Bytes = 4096);
  void release(void *Pointer);
  uint32_t peek(const uint32_t *Word) const;

  hsa_signal_t newSignal(int64_t Value = 1);
  hsa_queue_t *newQueue();
  void destroy(hsa_queue_t *Queue);
  template <typename T> T symbolInfo(const std::string &Name, int Attribute) {
    T Value = {};
    getSymbolInfo(Name, Attribute, static_cast<void *>(&Value));
    return Value;
  }

  hsa_signal_t submit(hsa_queue_t *To, const Launch &What);
  void submitBarrier(hsa_queue_t *To, hsa_signal_t Dependency);
  /// Waits until \p Done is signalled or something fails.
  uint32_t finish(hsa_signal_t Done);
  /// Runs on a queue of its own, since a failure leaves a queue suspended.
  uint32_t run(const Launch &What) { return finish(submit(newQueue(), What)); }
  static void waitUntilSet(const uint32_t *Flag);
  static void set(uint32_t *Flag);

  const hsa_amd_gpu_memory_fault_info_t &lastFault() const;

  const Architecture &Arch = llvm::cantFail(findArchitecture(ArchUnderTest));
  hsa_agent_t Cpu = {};
  std::vector<hsa_agent_t> Gpus;
  hsa_executable_t Executable = {};

private:
  void getSymbolInfo(const std::string &Name, int Attribute, void *Value);

  std::vector<void *> Allocations;
  std::vector<hsa_signal_t> Signals;
  std::vector<hsa_queue_t *> Queues;
};

} // namespace amdgpusim

#endif // SIMULATOR_TESTS_UNIT_SIMULATOR_HSA_HSAFIXTURE_H

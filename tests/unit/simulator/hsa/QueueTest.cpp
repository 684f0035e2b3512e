//===- QueueTest.cpp - Dispatch, progress and errors ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HsaFixture.h"

#include <algorithm>
#include <map>
#include <numeric>

using namespace amdgpusim;

static Launch waitForHost(uint32_t *Started, uint32_t *Go,
                          uint32_t Groups = 1) {
  return {
      "waitForHost", {Hsa::address(Started), Hsa::address(Go)}, {Groups, 1, 1}};
}

static Launch copyNextWord(uint32_t *Words) {
  return {"copyWord", {Hsa::address(Words), Hsa::address(Words + 1)}};
}

namespace {

TEST_F(Hsa, ReportsARealPart) {
  uint32_t Units = 0, WaveSize = 0;
  hsa_agent_get_info(
      Gpus[0], hsa_agent_info_t(HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT), &Units);
  hsa_agent_get_info(Gpus[0], HSA_AGENT_INFO_WAVEFRONT_SIZE, &WaveSize);
  const std::map<llvm::StringRef, uint32_t> UnitsOf = {
      {"gfx908", 120}, {"gfx90a", 104}, {"gfx942", 304}, {"gfx950", 256},
      {"gfx1030", 80}, {"gfx1100", 96}, {"gfx1201", 64}};
  EXPECT_EQ(Units, UnitsOf.at(Arch.Name));
  EXPECT_EQ(WaveSize, Arch.Name.starts_with("gfx9") ? 64U : 32U);
}

TEST_F(Hsa, EachGpuHasItsOwnUuid) {
  auto UuidOf = [](hsa_agent_t Agent) {
    char Text[21] = "";
    hsa_agent_get_info(Agent, hsa_agent_info_t(HSA_AMD_AGENT_INFO_UUID), Text);
    return std::string(Text);
  };
  EXPECT_EQ(UuidOf(Cpu), "CPU-XX");
  EXPECT_EQ(UuidOf(Gpus[0]), "GPU-0000000000000001");
  EXPECT_EQ(UuidOf(Gpus[1]), "GPU-0000000000000002");
}

TEST_F(Hsa, EveryItemOfAPartialGridRunsOnce) {
  uint32_t *Out = shared();
  ASSERT_EQ(run({"markItem", {address(Out), 10, 7}, {10, 7, 5}, {4, 3, 2}}),
            Completed);
  EXPECT_EQ(std::count(Out, Out + 350, 1U), 350);
  EXPECT_EQ(std::count(Out + 350, Out + 1024, 0U), 1024 - 350);
}

TEST_F(Hsa, BarrierIgnoresWavesThatHaveEnded) {
  uint32_t *Out = shared();
  ASSERT_EQ(
      run({"reverseThroughLds", {address(Out)}, {256, 1, 1}, {256, 1, 1}}),
      Completed);
  for (uint32_t I = 0; I < 128; ++I)
    EXPECT_EQ(Out[I], 127 - I);
}

TEST_F(Hsa, SpinningWaveLetsItsSiblingsRun) {
  EXPECT_EQ(
      run({"waitForLastWave", {address(shared())}, {256, 1, 1}, {256, 1, 1}}),
      Completed);
}

TEST_F(Hsa, SpinningKernelStarvesOnlyItsOwnLaterGroups) {
  constexpr uint32_t Groups = 3 * ResidentGroups;
  uint32_t *Started = shared(), *Go = shared();
  hsa_queue_t *Queue = newQueue();
  hsa_signal_t Spinning = submit(Queue, waitForHost(Started, Go, Groups));
  for (unsigned I = 0; I < ResidentGroups; ++I)
    waitUntilSet(Started + I);

  // Each of these gives the spinning kernel further turns.
  for (unsigned I = 0; I < Groups; ++I)
    ASSERT_EQ(
        finish(submit(I % 2 ? Queue : newQueue(), copyNextWord(shared()))),
        Completed);
  hsa_signal_t Copied = newSignal();
  hsa_amd_memory_async_copy(vram(), Gpus[0], Go, Cpu, 4, 0, nullptr, Copied);
  ASSERT_EQ(finish(Copied), Completed);
  EXPECT_EQ(std::accumulate(Started, Started + Groups, 0U), ResidentGroups);

  set(Go);
  ASSERT_EQ(finish(Spinning), Completed);
  EXPECT_EQ(std::accumulate(Started, Started + Groups, 0U), Groups);
}

TEST_F(Hsa, QueueCanBeDestroyedUnderASpinningKernel) {
  uint32_t *Started = shared(), *Go = shared();
  hsa_queue_t *Queue = newQueue();
  hsa_signal_t Done = submit(Queue, waitForHost(Started, Go));
  waitUntilSet(Started);
  destroy(Queue);
  // A kernel that lived on would now complete.
  set(Go);
  ASSERT_EQ(run(copyNextWord(shared())), Completed);
  EXPECT_EQ(hsa_signal_load_scacquire(Done), 1);
}

TEST_F(Hsa, FreeingMemoryUnderAKernelFaults) {
  uint32_t *Started = shared(), *Go = shared();
  hsa_signal_t Done = submit(newQueue(), waitForHost(Started, Go));
  waitUntilSet(Started);
  release(Go);
  EXPECT_EQ(finish(Done), MemoryFault);
}

TEST_F(Hsa, BarrierPacketHoldsBackLaterPackets) {
  uint32_t *Words = shared();
  hsa_queue_t *Queue = newQueue();
  hsa_signal_t Ready = newSignal();
  submitBarrier(Queue, Ready);
  hsa_signal_t Done = submit(Queue, copyNextWord(Words));
  ASSERT_EQ(run(copyNextWord(shared())), Completed);
  EXPECT_EQ(hsa_signal_load_scacquire(Done), 1);
  Words[1] = 4;
  hsa_signal_subtract_screlease(Ready, 1);
  ASSERT_EQ(finish(Done), Completed);
  EXPECT_EQ(Words[0], 4U);
}

TEST_F(Hsa, BarrierBitWaitsForEarlierPackets) {
  uint32_t *Started = shared(), *Go = shared();
  hsa_queue_t *Queue = newQueue();
  submit(Queue, waitForHost(Started, Go + 1));
  Launch Second = copyNextWord(Go);
  Second.WaitsForEarlier = true;
  hsa_signal_t Done = submit(Queue, Second);
  ASSERT_EQ(run(copyNextWord(shared())), Completed);
  set(Go + 1);
  ASSERT_EQ(finish(Done), Completed);
  EXPECT_EQ(Go[0], 1U);
}

TEST_F(Hsa, QueueWrapsAround) {
  uint32_t *Counter = vram();
  hsa_amd_memory_fill(Counter, 0, 1);
  hsa_queue_t *Queue = newQueue();
  std::vector<hsa_signal_t> Done(3 * Queue->size);
  for (hsa_signal_t &Signal : Done)
    Signal = submit(
        Queue, {"addAtomically", {address(Counter), address(Counter + 1)}});
  for (hsa_signal_t Signal : Done)
    ASSERT_EQ(finish(Signal), Completed);
  EXPECT_EQ(peek(Counter), Done.size());
}

TEST_F(Hsa, TrapSuspendsItsQueueOnly) {
  hsa_queue_t *Queue = newQueue();
  EXPECT_EQ(finish(submit(Queue, {"trap", {}})),
            uint32_t(HSA_STATUS_ERROR_EXCEPTION));
  hsa_signal_t Never = submit(Queue, copyNextWord(shared()));
  EXPECT_EQ(run(copyNextWord(shared())), Completed);
  EXPECT_EQ(hsa_signal_load_scacquire(Never), 1);
}

TEST_F(Hsa, JumpOutOfCodeFaults) {
  EXPECT_EQ(run({"jumpTo", {reinterpret_cast<uint64_t>(&copyNextWord)}}),
            MemoryFault);
  EXPECT_EQ(lastFault().fault_reason_mask,
            uint32_t(HSA_AMD_MEMORY_FAULT_PAGE_NOT_PRESENT));
  EXPECT_EQ(run({"jumpTo", {address(vram())}}), MemoryFault);
  EXPECT_EQ(lastFault().fault_reason_mask, uint32_t(HSA_AMD_MEMORY_FAULT_NX));
}

TEST_F(Hsa, MissingInstructionIsNamed) {
  testing::internal::CaptureStderr();
  EXPECT_EQ(run({"unsupported", {}}),
            uint32_t(HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION));
  std::string Message = testing::internal::GetCapturedStderr();
  EXPECT_NE(Message.find("cannot execute 'v_cubeid_f32 v0, 0, 0, 0'"),
            std::string::npos)
      << Message;
}

TEST_F(Hsa, KernelHasOnlyTheRegistersThatItAskedFor) {
  EXPECT_EQ(run({"useUndeclaredRegister", {}}),
            uint32_t(HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION));
}

TEST_F(Hsa, ImpossibleDispatchesAreQueueErrors) {
  Launch TooWide = copyNextWord(shared()), TooMuchLds = TooWide,
         TooDeep = TooWide;
  TooWide.Group = {1025, 1, 1};
  TooMuchLds.LdsBytes = (Arch.Name == "gfx950" ? 160 : 64) * 1024 + 1;
  TooDeep.ScratchBytes =
      (Arch.Name == "gfx1201" ? 67106816 : 8387584) / Arch.WaveSize;
  EXPECT_EQ(run(TooWide), uint32_t(HSA_STATUS_ERROR_INVALID_ARGUMENT));
  EXPECT_EQ(run(TooMuchLds), uint32_t(HSA_STATUS_ERROR_INVALID_ALLOCATION));
  --TooMuchLds.LdsBytes;
  EXPECT_EQ(run(TooMuchLds), Completed);
  EXPECT_EQ(run(TooDeep), Completed);
  ++TooDeep.ScratchBytes;
  EXPECT_EQ(run(TooDeep), uint32_t(HSA_STATUS_ERROR_OUT_OF_RESOURCES));
}

TEST_F(Hsa, ScratchPoolMustHoldAWorkgroupForEachComputeUnit) {
  Launch Deep = copyNextWord(shared());
  Deep.Group = {1024, 1, 1};
  Deep.Grid = {1024 * Arch.ComputeUnits, 1, 1};
  Deep.ScratchBytes = Arch.Xccs * (uint64_t(4) << 30) / Deep.Grid[0] + 16;
  EXPECT_EQ(run(Deep), uint32_t(HSA_STATUS_ERROR_OUT_OF_RESOURCES));
  // A gfx950's pool is so large that the limit of one wave comes first.
  Deep.ScratchBytes = std::min<int64_t>(
      Deep.ScratchBytes, Arch.MaxScratchBytesPerWave / Arch.WaveSize);
  Deep.Grid[0] = 1024;
  EXPECT_EQ(run(Deep), Completed);
}

TEST_F(Hsa, AsyncHandlerRunsWhenItsConditionHolds) {
  uint32_t Calls = 0;
  hsa_signal_t Signal = newSignal(2);
  auto Record = [](hsa_signal_value_t Value, void *Out) {
    EXPECT_EQ(Value, 0);
    set(static_cast<uint32_t *>(Out));
    return false;
  };
  ASSERT_EQ(hsa_amd_signal_async_handler(Signal, HSA_SIGNAL_CONDITION_LT, 1,
                                         Record, &Calls),
            HSA_STATUS_SUCCESS);
  hsa_signal_subtract_screlease(Signal, 1);
  hsa_signal_subtract_screlease(Signal, 1);
  waitUntilSet(&Calls);
}

TEST_F(Hsa, ReaderLoadsUntilItIsDestroyed) {
  // The bytes need not be aligned.
  std::string Elf = ' ' + codeObject();
  hsa_code_object_reader_t Reader = {};
  hsa_executable_t Other = {};
  hsa_code_object_reader_create_from_memory(&Elf[1], Elf.size() - 1, &Reader);
  hsa_executable_create_alt(HSA_PROFILE_FULL,
                            HSA_DEFAULT_FLOAT_ROUNDING_MODE_NEAR, "", &Other);
  auto Load = [&](hsa_agent_t Gpu) {
    return hsa_executable_load_agent_code_object(Other, Gpu, Reader, "",
                                                 nullptr);
  };
  EXPECT_EQ(Load(Gpus[0]), HSA_STATUS_SUCCESS);
  EXPECT_EQ(hsa_code_object_reader_destroy(Reader), HSA_STATUS_SUCCESS);
  EXPECT_EQ(Load(Gpus[1]), HSA_STATUS_ERROR_INVALID_CODE_OBJECT_READER);
  hsa_executable_symbol_t Symbol = {};
  EXPECT_EQ(hsa_executable_get_symbol_by_name(Other, "Variable", Gpus.data(),
                                              &Symbol),
            HSA_STATUS_SUCCESS);
  hsa_executable_destroy(Other);
}

TEST_F(Hsa, MalformedCodeObjectIsAnError) {
  std::string Elf = codeObject();
  hsa_code_object_t Object = {};
  hsa_executable_t Other = {};
  hsa_code_object_deserialize(Elf.data(), Elf.size() / 2, "", &Object);
  hsa_executable_create_alt(HSA_PROFILE_FULL,
                            HSA_DEFAULT_FLOAT_ROUNDING_MODE_NEAR, "", &Other);
  EXPECT_EQ(hsa_executable_load_code_object(Other, Gpus[0], Object, ""),
            HSA_STATUS_ERROR_INVALID_CODE_OBJECT);
  hsa_executable_destroy(Other);
  hsa_code_object_destroy(Object);
}

} // namespace

//===- MemoryTest.cpp - Who can reach which memory ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HsaFixture.h"

#include <csignal>
#include <thread>

using namespace amdgpusim;

constexpr size_t MiB = 1 << 20;

static Launch copyWord(const void *To, const void *From) {
  return {"copyWord", {Hsa::address(To), Hsa::address(From)}};
}

static void touch(const void *Pointer) {
  *static_cast<const volatile char *>(Pointer);
}

namespace {

TEST_F(Hsa, HostCannotDereferenceVram) {
  uint32_t *Word = vram();
  EXPECT_EXIT(touch(Word), testing::KilledBySignal(SIGSEGV), "");
}

TEST_F(Hsa, HostCannotDereferenceDeviceGlobals) {
  auto *Word = symbolInfo<uint32_t *>(
      "Variable", HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS);
  EXPECT_EQ(peek(Word), 42U);
  EXPECT_EXIT(touch(Word), testing::KilledBySignal(SIGSEGV), "");
}

TEST_F(Hsa, GlobalsAreRelocatedAndZeroed) {
  uint32_t *Out = shared();
  Out[1] = 1;
  ASSERT_EQ(run({"readGlobals", {address(Out)}}), Completed);
  EXPECT_EQ(Out[0], 42U);
  EXPECT_EQ(Out[1], 0U);
}

TEST_F(Hsa, DeviceFaultsOnOrdinaryHostMemory) {
  uint32_t Word = 5;
  ASSERT_EQ(run(copyWord(vram(), &Word)), MemoryFault);
  EXPECT_EQ(lastFault().agent.handle, Gpus[0].handle);
  EXPECT_EQ(lastFault().virtual_address, address(&Word) / 4096 * 4096);
  EXPECT_EQ(lastFault().fault_reason_mask,
            uint32_t(HSA_AMD_MEMORY_FAULT_PAGE_NOT_PRESENT));
  EXPECT_EQ(run(copyWord(nullptr, vram())), MemoryFault);
}

TEST_F(Hsa, NonCanonicalAddressViolatesAperture) {
  EXPECT_EQ(run({"copyWord", {address(vram()), uint64_t(5) << 48}}),
            uint32_t(HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION));
}

TEST_F(Hsa, SystemMemoryNeedsGrantOnItsBase) {
  uint32_t *Words = allocate(Cpu, 8192), *Out = shared();
  Words[1024] = 9;
  EXPECT_NE(hsa_amd_agents_allow_access(1, Gpus.data(), nullptr, Words + 8),
            HSA_STATUS_SUCCESS);
  EXPECT_EQ(run(copyWord(Out, Words + 1024)), MemoryFault);
  EXPECT_EQ(hsa_amd_agents_allow_access(1, Gpus.data(), nullptr, Words),
            HSA_STATUS_SUCCESS);
  EXPECT_EQ(run(copyWord(Out, Words + 1024)), Completed);
  EXPECT_EQ(*Out, 9U);
}

TEST_F(Hsa, PeerVramNeedsGrant) {
  uint32_t *Peer = allocate(Gpus[1], 4 * MiB), *In = shared();
  *In = 3;
  EXPECT_EQ(run(copyWord(Peer, In)), MemoryFault);
  hsa_amd_agents_allow_access(1, Gpus.data(), nullptr, Peer);
  EXPECT_EQ(run(copyWord(Peer, In)), Completed);
  EXPECT_EQ(peek(Peer), 3U);
}

TEST_F(Hsa, LockedMemoryHasAnotherAddress) {
  uint32_t Word = 11, *Out = shared();
  void *Locked = nullptr;
  ASSERT_EQ(hsa_amd_memory_lock(&Word, 4, nullptr, 0, &Locked),
            HSA_STATUS_SUCCESS);
  EXPECT_EQ(run(copyWord(Out, &Word)), MemoryFault);
  EXPECT_EQ(run(copyWord(Out, Locked)), Completed);
  EXPECT_EQ(*Out, 11U);

  hsa_amd_pointer_info_t Info = {};
  Info.size = sizeof(Info);
  hsa_amd_pointer_info(&Word, &Info, nullptr, nullptr, nullptr);
  EXPECT_EQ(Info.type, HSA_EXT_POINTER_TYPE_LOCKED);
  EXPECT_EQ(Info.agentBaseAddress, Locked);
  EXPECT_EQ(Info.hostBaseAddress, &Word);

  hsa_amd_memory_unlock(&Word);
  EXPECT_EQ(run(copyWord(Out, Locked)), MemoryFault);
}

TEST_F(Hsa, SmallOverrunAndUseAfterFreeGoUnnoticed) {
  uint32_t *First = vram(100), *Second = vram(100), *In = shared();
  *In = 8;
  ASSERT_EQ(Second, First + 1024);
  EXPECT_EQ(run(copyWord(First + 1024, In)), Completed);
  EXPECT_EQ(peek(Second), 8U);
  release(Second);
  EXPECT_EQ(run(copyWord(First, Second)), Completed);
  EXPECT_EQ(peek(First), 8U);
}

TEST_F(Hsa, LargeAllocationIsGuardedAndUnmapped) {
  uint32_t *Large = vram(4 * MiB), *Out = shared();
  EXPECT_EQ(run(copyWord(Out, Large + MiB - 1)), Completed);
  EXPECT_EQ(run(copyWord(Out, Large + MiB)), MemoryFault);
  release(Large);
  EXPECT_EQ(run(copyWord(Out, Large)), MemoryFault);
}

TEST_F(Hsa, OnlyTheStartOfAnAllocationCanBeFreed) {
  uint32_t *Words = vram(64);
  EXPECT_NE(hsa_amd_memory_pool_free(Words + 1), HSA_STATUS_SUCCESS);
  release(Words);
  EXPECT_NE(hsa_amd_memory_pool_free(Words), HSA_STATUS_SUCCESS);
}

TEST_F(Hsa, FillWritesAlignedWords) {
  uint32_t *Words = vram(16);
  EXPECT_EQ(hsa_amd_memory_fill(Words, 1, 4), HSA_STATUS_SUCCESS);
  EXPECT_EQ(hsa_amd_memory_fill(Words + 1, 2, 2), HSA_STATUS_SUCCESS);
  EXPECT_EQ(peek(Words + 2), 2U);
  EXPECT_EQ(peek(Words + 3), 1U);
  EXPECT_NE(hsa_amd_memory_fill(reinterpret_cast<char *>(Words) + 1, 0, 1),
            HSA_STATUS_SUCCESS);
  uint32_t OnHost = 0;
  EXPECT_NE(hsa_amd_memory_fill(&OnHost, 1, 1), HSA_STATUS_SUCCESS);
}

TEST_F(Hsa, DependencyHoldsUpAllLaterCopiesOfThatGpu) {
  uint32_t *From = shared(), *To = vram();
  hsa_signal_t Ready = newSignal(), Done = newSignal();
  ASSERT_EQ(
      hsa_amd_memory_async_copy(To, Gpus[0], From, Cpu, 4, 1, &Ready, Done),
      HSA_STATUS_SUCCESS);
  hsa_signal_t Later = newSignal(), OnOtherGpu = newSignal();
  uint32_t *Back = shared();
  hsa_amd_memory_async_copy(Back, Cpu, To, Gpus[0], 4, 0, nullptr, Later);
  hsa_amd_memory_async_copy(allocate(Gpus[1], 4), Gpus[1], From, Cpu, 4, 0,
                            nullptr, OnOtherGpu);
  ASSERT_EQ(finish(OnOtherGpu), Completed);
  EXPECT_EQ(hsa_signal_load_scacquire(Done), 1);
  EXPECT_EQ(hsa_signal_load_scacquire(Later), 1);

  std::thread Synchronous([&] { EXPECT_EQ(peek(To), 6U); });
  *From = 6;
  hsa_signal_store_screlease(Ready, 0);
  Synchronous.join();
  ASSERT_EQ(finish(Later), Completed);
  EXPECT_EQ(*Back, 6U);
}

TEST_F(Hsa, CopyFaultsOnMemoryThatIsNotLocked) {
  uint32_t Word = 0;
  hsa_signal_t Done = newSignal();
  hsa_amd_memory_async_copy(vram(), Gpus[0], &Word, Cpu, 4, 0, nullptr, Done);
  EXPECT_EQ(finish(Done), MemoryFault);
}

TEST_F(Hsa, AtomicsOnVramCountEveryLane) {
  uint32_t *Counter = vram();
  hsa_amd_memory_fill(Counter, 0, 1);
  ASSERT_EQ(run({"addAtomically",
                 {address(Counter), address(vram())},
                 {100000, 1, 1},
                 {200, 1, 1}}),
            Completed);
  EXPECT_EQ(peek(Counter), 100000U);
}

TEST_F(Hsa, AtomicAddOnHostMemoryWorksOnlyFromCdna3On) {
  uint32_t *Words = shared();
  Words[0] = Words[1] = 5;
  ASSERT_EQ(run({"addAtomically", {address(Words), address(Words + 1)}}),
            Completed);
  bool IsEmulated = Arch.Name == "gfx942" || Arch.Name == "gfx950";
  EXPECT_EQ(Words[0], IsEmulated ? 6U : 5U);
  EXPECT_EQ(Words[1], IsEmulated ? 5U : 0U);
}

TEST_F(Hsa, NarrowConstantsAreExtended) {
  uint32_t *Data = shared(), *Out = shared();
  Data[0] = 0x8283f485;
  ASSERT_EQ(run({"readNarrow", {address(Out), address(Data)}}), Completed);
  EXPECT_EQ(std::vector<uint32_t>(Out, Out + 4),
            (std::vector<uint32_t>{0xf4, 0xffffff82, 0xf485, 0xffff8283}));
}

TEST_F(Hsa, ScalarCacheIsRefreshedOnlyBetweenDispatches) {
  uint32_t *Flags = shared(), *Data = shared(), *Out = shared();
  Launch ReadTwice = {"readTwice",
                      {address(Flags), address(Data), address(Out)}};
  *Data = 1;
  hsa_signal_t Done = submit(newQueue(), ReadTwice);
  waitUntilSet(Flags);
  *Data = 2;
  set(Flags + 1);
  ASSERT_EQ(finish(Done), Completed);
  EXPECT_EQ(Out[0], 1U);
  EXPECT_EQ(Out[1], 1U);
  EXPECT_EQ(Out[2], 2U);

  ASSERT_EQ(run(ReadTwice), Completed);
  EXPECT_EQ(Out[0], 2U);
}

TEST_F(Hsa, LdsEndsAtThePacketsSizeRoundedUp) {
  uint32_t *Out = shared();
  auto Use = [&](const char *Kernel, uint64_t Offset) {
    Launch What = {Kernel, {address(Out), Offset, 0}};
    What.LdsBytes = 100;
    return run(What);
  };
  const uint32_t End = Arch.Name == "gfx950" ? 1280 : 512;
  EXPECT_EQ(Use("useLds", End - 4), Completed);
  EXPECT_EQ(*Out, 7U);
  EXPECT_EQ(Use("useLds", End), Completed);
  EXPECT_EQ(*Out, 0U);
  EXPECT_EQ(Use("useFlatLds", End - 4), Completed);
  EXPECT_EQ(*Out, 7U);
  EXPECT_EQ(Use("useFlatLds", End),
            uint32_t(HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION));
}

TEST_F(Hsa, StackEndsAtThePacketsSize) {
  uint32_t *Out = shared();
  Launch What = {"useStack", {address(Out), 63}};
  EXPECT_EQ(run(What), Completed);
  EXPECT_EQ(*Out, 7U);
  What.ScratchBytes = 128;
  EXPECT_EQ(run(What), MemoryFault);

  What.Arguments[1] = 200;
  What.ScratchBytes = 1024;
  EXPECT_EQ(run(What), Completed);
}

} // namespace

//===- MemoryInstructionTest.cpp - LDS, scratch and flat ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OneWave.h"

#include <gtest/gtest.h>

using namespace amdgpusim;

namespace {

TEST(MemoryInstruction, NarrowLoadsExtendAndMerge) {
  OneWave W("gfx1100");
  W.fill(1, 0x1234f680);
  W.fill(4, 0xaaaabbbb);
  W.run("ds_store_b32 v0, v1\n"
        "ds_store_b8_d16_hi v0, v1 offset:4\n"
        "ds_load_i8 v2, v0\n"
        "ds_load_u16 v3, v0 offset:3\n"
        "ds_load_i8_d16_hi v4, v0 offset:1");
  EXPECT_EQ(W.v(2), 0xffffff80);
  EXPECT_EQ(W.v(3), 0x3412U);
  EXPECT_EQ(W.v(4), 0xfff6bbbb);
}

TEST(MemoryInstruction, PairedLoadMayOverwriteItsAddress) {
  OneWave W("gfx90a");
  W.fill(2, 40);
  W.fill(3, 50);
  W.run("ds_write2st64_b32 v0, v2, v3 offset0:1 offset1:2\n"
        "ds_read2_b32 v[0:1], v0 offset0:64 offset1:128");
  EXPECT_EQ(W.v(0), 40U);
  EXPECT_EQ(W.v(1), 50U);
}

TEST(MemoryInstruction, CompareAndStoreSwappedItsOperandsInGfx11) {
  OneWave Old("gfx90a"), New("gfx1100");
  Old.fill(1, 9);
  New.fill(1, 9);
  Old.run("ds_cmpst_rtn_b32 v2, v0, v0, v1");
  New.run("ds_cmpstore_rtn_b32 v2, v0, v1, v0");
  EXPECT_EQ(Old.lanes(2, 2), (Words{0, 9}));
  EXPECT_EQ(New.lanes(2, 2), (Words{0, 9}));
}

TEST(MemoryInstruction, AtomicsTakeLanesInTurn) {
  OneWave W("gfx942");
  W.fill(1, 2);
  W.fill(2, toBits(0.5F));
  W.run("ds_inc_rtn_u32 v3, v0, v1\n"
        "ds_add_f32 v0, v2 offset:4\n"
        "ds_read_b32 v4, v0 offset:4");
  EXPECT_EQ(W.lanes(3, 5), (Words{0, 1, 2, 0, 1}));
  EXPECT_EQ(W.v(4), toBits(32.0F));
}

TEST(MemoryInstruction, ScratchIsPerLaneEvenWhenUnaligned) {
  OneWave W("gfx1100");
  W.fillWith(0, [](unsigned Lane) { return 0x11223300 + Lane; });
  W.fill(1, 0x44556677);
  W.run("scratch_store_b64 off, v[0:1], off offset:7\n"
        "scratch_load_b64 v[2:3], off, off offset:4");
  EXPECT_EQ(W.lanes(2, 3), (Words{0, 1 << 24, 2 << 24}));
  EXPECT_EQ(W.v(3, 31), 0x77112233U);
}

TEST(MemoryInstruction, OneFlatAccessCanReachSeveralSpaces) {
  for (const Architecture &Arch : architectures()) {
    OneWave W(Arch.Name);
    W.fill(0, 16);
    W.fillWith(1, [&](unsigned Lane) {
      return Lane % 2 ? Arch.LdsAperture : Arch.ScratchAperture;
    });
    W.fillWith(2, [](unsigned Lane) { return Lane; });
    W.setPair(sgpr::Exec, 15);
    W.run("flat_store_dword v[0:1], v2\n"
          "flat_load_dword v3, v[0:1]");
    EXPECT_EQ(W.lanes(3, 4), (Words{0, 3, 2, 3})) << Arch.Name.str();
  }
}

TEST(MemoryInstruction, RdnaPicksTheApertureBeforeTheOffset) {
  for (const Architecture &Arch : architectures()) {
    OneWave W(Arch.Name);
    W.fill(0, -4);
    W.fill(1, Arch.LdsAperture - 1);
    W.run("flat_load_dword v2, v[0:1] offset:8");
    EXPECT_EQ(W.State, Arch.isRdna() ? WaveState::Faulted : WaveState::Ended);
  }
}

TEST(MemoryInstruction, Rdna2SetsFlatScratchThroughHardwareRegisters) {
  OneWave W("gfx1030");
  W.run("s_setreg_imm32_b32 hwreg(HW_REG_FLAT_SCR_LO), 0x1000\n"
        "s_setreg_imm32_b32 hwreg(HW_REG_FLAT_SCR_HI), 2");
  EXPECT_EQ(W.pair(sgpr::FlatScratch), 0x200001000U);
}

TEST(MemoryInstruction, FlatScratchMustBeSetUp) {
  OneWave W("gfx90a");
  W.ScratchAddress = 0x10000;
  W.fill(1, W.Arch->ScratchAperture);
  W.run("flat_load_dword v2, v[0:1]");
  EXPECT_EQ(W.State, WaveState::Faulted);
  W.run("s_mov_b64 flat_scratch, 0x10000\n"
        "flat_load_dword v2, v[0:1]");
  EXPECT_EQ(W.State, WaveState::Ended);
}

} // namespace

//===- Rdna4Test.cpp - Instructions that gfx12 added ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OneWave.h"

#include <gtest/gtest.h>

using namespace amdgpusim;

namespace {

constexpr uint32_t QuietNan = 0x7fc00001, SignalingNan = 0x7f800001;

TEST(Rdna4, WideScalarArithmeticLeavesSccAlone) {
  OneWave W("gfx1201");
  W.setPair(0, 0x1ffffffff);
  W.run("s_add_co_u32 s8, s0, 1\n"
        "s_add_nc_u64 s[2:3], s[0:1], 0x80000000\n"
        "s_sub_nc_u64 s[4:5], 0, s[0:1]\n"
        "s_mul_u64 s[6:7], s[0:1], -3\n"
        "s_add_co_ci_u32 s9, s1, 0");
  EXPECT_EQ(W.pair(2), 0x27fffffffU);
  EXPECT_EQ(W.pair(4), 0xfffffffe00000001);
  EXPECT_EQ(W.pair(6), 0xfffffffa00000003);
  EXPECT_EQ(W.pair(8), 0x200000000U);
}

TEST(Rdna4, ScalarFloatRunsWithNoActiveLane) {
  OneWave W("gfx1201");
  W.S[0] = toBits(3.0F);
  W.S[1] = 0x44003c00; // 4.0 and 1.0
  W.S[5] = 0xaaaaaaaa;
  W.setPair(sgpr::Exec, 0);
  W.run("s_mov_b32 s2, 1.0\n"
        "s_fmac_f32 s2, s0, s0\n"
        "s_fmamk_f32 s3, s0, 0x41200000, s2\n"
        "s_cvt_hi_f32_f16 s4, s1\n"
        "s_add_f16 s5, s1, 2.0\n"
        "v_s_rcp_f32 s6, -s4 mul:2\n"
        "s_cvt_f32_u32 s7, exec_lo\n"
        "s_cmp_gt_f32 s0, 2.0\n"
        "s_cvt_i32_f32 s8, s3\n"
        "s_cselect_b32 s9, 7, 8\n"
        "s_cmp_u_f32 s0, s0");
  EXPECT_EQ(Words(W.S + 2, W.S + 10),
            (Words{toBits(10.0F), toBits(40.0F), toBits(4.0F), 0x4200,
                   toBits(-0.5F), 0, 40, 7}));
  EXPECT_EQ(W.S[sgpr::Scc], 0U);
  EXPECT_EQ(W.exec(), 0U);
}

TEST(Rdna4, ScalarFloatHeedsTheMode) {
  OneWave W("gfx1201");
  W.S[0] = 1;
  W.run("s_round_mode 1\n"
        "s_add_f32 s1, 1.0, s0\n"
        "s_denorm_mode 0\n"
        "s_add_f32 s2, s0, s0");
  EXPECT_EQ(W.S[1], toBits(1.0F) + 1);
  EXPECT_EQ(W.S[2], 0U);
}

TEST(Rdna4, EachMinimumHasItsOwnRuleForNans) {
  OneWave Old("gfx1100"), New("gfx1201");
  const Words Inputs = {QuietNan, SignalingNan, toBits(-0.0F)};
  for (OneWave *W : {&Old, &New})
    W->fillWith(0, [&](unsigned Lane) { return Inputs[Lane % 3]; });
  Old.run("v_min_f32 v1, 0, v0");
  New.run("v_min_num_f32 v1, 0, v0\n"
          "v_minimum_f32 v2, 0, v0\n"
          "v_med3_num_f32 v3, 1.0, v0, 2.0\n"
          "v_maximumminimum_f32 v4, 2.0, v0, 1.0");
  EXPECT_EQ(Old.lanes(1, 3), (Words{0, QuietNan, toBits(-0.0F)}));
  EXPECT_EQ(New.lanes(1, 3), (Words{0, 0, toBits(-0.0F)}));
  EXPECT_EQ(New.lanes(2, 3), (Words{QuietNan, QuietNan, toBits(-0.0F)}));
  EXPECT_EQ(New.lanes(3, 3), Words(3, toBits(1.0F)));
  EXPECT_EQ(New.lanes(4, 3), (Words{QuietNan, QuietNan, toBits(1.0F)}));
}

TEST(Rdna4, OnlyTheWaitOfABarrierBlocks) {
  OneWave W("gfx1201");
  W.run("s_barrier_signal_isfirst -1\n"
        "s_cselect_b32 s0, 7, 8\n"
        "s_barrier_wait -1");
  EXPECT_EQ(W.S[0], 7U);
  EXPECT_EQ(*W.BarrierSignals, 1U);
  EXPECT_EQ(W.State, WaveState::AtBarrier);

  W.IsBarrierComplete = true;
  W.run("s_barrier_wait -1");
  EXPECT_EQ(W.State, WaveState::Ended);
  W.run("s_barrier_wait -1");
  EXPECT_EQ(W.State, WaveState::AtBarrier);
  W.run("s_barrier_signal -2");
  EXPECT_EQ(W.State, WaveState::Faulted);
}

TEST(Rdna4, ScratchAddressesAreSigned) {
  OneWave W("gfx1201");
  W.fill(0, -8);
  W.fill(1, 5);
  W.S[0] = 32;
  W.run("scratch_store_b32 v0, v1, s0 offset:-4 th:TH_STORE_NT\n"
        "scratch_load_b32 v2, off, off offset:20 scope:SCOPE_SE");
  EXPECT_EQ(W.v(2), 5U);
}

TEST(Rdna4, SubtractionsThatStopAtZero) {
  OneWave W("gfx1201");
  W.fill(1, 7);
  W.fill(2, 3);
  W.run("ds_store_2addr_b32 v0, v1, v1 offset1:1\n"
        "ds_cond_sub_rtn_u32 v3, v0, v2\n"
        "ds_sub_clamp_rtn_u32 v4, v0, v2 offset:4");
  EXPECT_EQ(W.lanes(3, 4), (Words{7, 4, 1, 1}));
  EXPECT_EQ(W.lanes(4, 4), (Words{7, 4, 1, 0}));
}

TEST(Rdna4, LanePermutations) {
  OneWave W("gfx1201");
  W.fillWith(0, [](unsigned Lane) { return 100 + Lane; });
  W.fillWith(1, [](unsigned Lane) { return 4 * (1 - Lane % 2); });
  W.setPair(sgpr::Exec, 3);
  W.run("v_permlanex16_var_b32 v2, v0, v1 op_sel:[1,0]\n"
        "ds_bpermute_b32 v3, v1, v0 offset:4\n"
        "ds_bpermute_fi_b32 v4, v1, v0 offset:4");
  EXPECT_EQ(W.lanes(2, 2), (Words{120, 116}));
  EXPECT_EQ(W.lanes(3, 2), (Words{0, 101}));
  EXPECT_EQ(W.lanes(4, 2), (Words{102, 101}));
}

TEST(Rdna4, CycleCounterHasTwoHalves) {
  OneWave W("gfx1201");
  const uint64_t Before = timestamp();
  W.run("s_getreg_b32 s0, hwreg(HW_REG_SHADER_CYCLES_LO)\n"
        "s_getreg_b32 s1, hwreg(HW_REG_SHADER_CYCLES_HI)");
  const uint64_t After = timestamp();
  EXPECT_LE(uint32_t(W.S[0] - Before), After - Before);
  EXPECT_TRUE(W.S[1] == Before >> 32 || W.S[1] == After >> 32);
}

} // namespace

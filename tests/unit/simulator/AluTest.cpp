//===- AluTest.cpp - Instruction forms that C rarely reaches --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Ordinary arithmetic is checked against the host by the differential test.
//
//===----------------------------------------------------------------------===//

#include "OneWave.h"

#include "common/LlvmVersion.h"

#include <gtest/gtest.h>

#include <random>

using namespace amdgpusim;

static uint32_t identity(unsigned Lane) { return Lane; }

namespace {

TEST(Alu, InactiveLanesKeepValuesAndCompareFalse) {
  OneWave W("gfx90a");
  W.fillWith(0, identity);
  W.setPair(sgpr::Exec, 0x8000000000000005);
  W.run("v_add_u32 v0, 10, v0\n"
        "v_cmp_ne_u32 vcc, 12, v0");
  EXPECT_EQ(W.lanes(0, 4), (Words{10, 1, 12, 3}));
  EXPECT_EQ(W.v(0, 63), 73U);
  EXPECT_EQ(W.pair(sgpr::Vcc), 0x8000000000000001);
}

TEST(Alu, Wave32MasksTakeOneRegister) {
  OneWave W("gfx1100");
  W.fillWith(0, identity);
  W.S[5] = 99;
  W.run("v_cmp_gt_u32 s4, 3, v0\n"
        "v_cmpx_lt_u32 29, v0");
  EXPECT_EQ(W.S[4], 7U);
  EXPECT_EQ(W.S[5], 99U);
  EXPECT_EQ(W.exec(), 0xc0000000);
}

TEST(Alu, LiteralsExtendByOperandType) {
  OneWave W("gfx90a");
  W.run("s_mov_b64 s[0:1], 0x80000000\n"
        "s_ashr_i64 s[2:3], 0x80000000, 4\n"
        "v_ceil_f64 v[0:1], 10.5\n"
        "v_mul_f32 v2, 0.15915494, 1.0");
  EXPECT_EQ(W.pair(0), 0x80000000);
  EXPECT_EQ(W.pair(2), 0xfffffffff8000000);
  EXPECT_EQ(W.v(1), toBits(11.0) >> 32);
  EXPECT_EQ(W.v(2), 0x3e22f983U);
}

TEST(Alu, SourceAndOutputModifiers) {
  OneWave W("gfx1100");
  W.fill(0, toBits(-0.75F));
  W.run("v_add_f32 v1, -|v0|, neg(0.5) mul:4\n"
        "v_add_f32 v2, |v0|, 0.5 clamp\n"
        "v_sub_nc_u32 v3, 3, 5 clamp\n"
        "v_cvt_i32_f32 v4, 4.0 clamp");
  EXPECT_EQ(W.v(1), toBits(-5.0F));
  EXPECT_EQ(W.v(2), toBits(1.0F));
  EXPECT_EQ(W.v(3), 0U);
  EXPECT_EQ(W.v(4), 4U);
}

TEST(Alu, NarrowProductsAndPacksSaturate) {
  OneWave W("gfx90a");
  W.fill(0, 0x7fffff);
  W.fill(1, 0x0123fff0);
  W.run("v_mad_u32_u24 v2, v0, v0, 1 clamp\n"
        "v_mad_i32_i24 v3, v0, v0, -1 clamp\n"
        "v_sat_pk_u8_i16 v4, v1");
  EXPECT_EQ(W.v(2), 0xffffffff);
  EXPECT_EQ(W.v(3), 0x7fffffffU);
  EXPECT_EQ(W.v(4), 0xff00U);
}

TEST(Alu, SdwaSelectsAndInserts) {
  OneWave W("gfx90a");
  W.fill(0, 0x0102f003);
  W.fill(3, 0xaaaaaaaa);
  W.run("v_add_u32_sdwa v1, sext(v0), v0 src0_sel:BYTE_1 src1_sel:WORD_1\n"
        "v_mov_b32_sdwa v2, v0 dst_sel:BYTE_1 dst_unused:UNUSED_SEXT "
        "src0_sel:BYTE_1\n"
        "v_mov_b32_sdwa v3, v0 dst_sel:BYTE_2 dst_unused:UNUSED_PRESERVE");
  EXPECT_EQ(W.v(1), 0xf2U);
  EXPECT_EQ(W.v(2), 0xfffff000);
  EXPECT_EQ(W.v(3), 0xaa03aaaa);
}

TEST(Alu, SixteenBitResultsTreatTheOtherHalfByGeneration) {
  OneWave Old("gfx90a"), New("gfx1100");
  for (OneWave *W : {&Old, &New})
    for (unsigned Register : {0, 1, 2})
      W->fill(Register, 0x00050003);
  Old.run("v_add_u16 v1, v0, v0\n"
          "v_mad_u16 v2, v0, v0, 1 op_sel:[1,0,0,1]");
  New.run(DecodesRegisterHalves ? "v_add_nc_u16 v1.l, v0.l, v0.l"
                                : "v_add_nc_u16 v1, v0, v0");
  EXPECT_EQ(Old.v(1), 6U);
  EXPECT_EQ(Old.v(2), 0x00100003U);
  EXPECT_EQ(New.v(1), 0x00050006U);
}

TEST(Alu, PackedAndMixedForms) {
  OneWave W("gfx942");
  W.fill(0, toBits(2.0F));
  W.fill(1, toBits(3.0F));
  W.fill(2, 0x44003c00); // 4.0 and 1.0
  W.run("v_pk_add_f16 v3, v2, v2 op_sel:[0,1] op_sel_hi:[1,0] neg_hi:[0,1]\n"
        "v_fma_mix_f32 v4, v2, v0, -v2 op_sel:[1,0,0] op_sel_hi:[1,0,1]\n"
        "v_pk_mul_f32 v[0:1], v[0:1], v[0:1] op_sel:[1,1] op_sel_hi:[0,1]\n"
        "v_pk_mov_b32 v[6:7], v[0:1], v[0:1] op_sel:[1,0]");
  EXPECT_EQ(W.v(3), 0x42004500U); // 3.0 and 5.0
  EXPECT_EQ(W.v(4), toBits(7.0F));
  EXPECT_EQ(W.v(6), toBits(6.0F));
  EXPECT_EQ(W.v(7), toBits(9.0F));
}

TEST(Alu, DotProductPicksAndNegatesHalves) {
  OneWave W("gfx90a");
  W.fill(0, 0x44003c00); // 4.0 and 1.0
  W.run("v_dot2_f32_f16 v1, v0, v0, 0 op_sel:[1,0,0]\n"
        "v_dot2_f32_f16 v2, v0, 2.0, 1.0 op_sel_hi:[1,0,1] neg_lo:[1,0,1]");
  EXPECT_EQ(W.v(1), toBits(20.0F));
  EXPECT_EQ(W.v(2), toBits(5.0F));
}

TEST(Alu, DualIssueReadsBeforeItWrites) {
  OneWave W("gfx1100");
  W.fill(0, 1);
  W.fill(1, 2);
  W.run("v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v1, v0");
  EXPECT_EQ(W.v(0), 2U);
  EXPECT_EQ(W.v(1), 1U);
}

TEST(Alu, DppScansAWave) {
  OneWave W("gfx90a");
  W.fill(0, 1);
  W.run("v_add_u32_dpp v0, v0, v0 row_shr:1 bound_ctrl:1\n"
        "v_add_u32_dpp v0, v0, v0 row_shr:2 bound_ctrl:1\n"
        "v_add_u32_dpp v0, v0, v0 row_shr:4\n"
        "v_add_u32_dpp v0, v0, v0 row_shr:8\n"
        "v_add_u32_dpp v0, v0, v0 row_bcast:15 row_mask:0xa\n"
        "v_add_u32_dpp v0, v0, v0 row_bcast:31 row_mask:0xc\n"
        "v_mov_b32_dpp v1, v0 wave_shr:1");
  for (unsigned Lane = 0; Lane < 64; ++Lane) {
    EXPECT_EQ(W.v(0, Lane), Lane + 1);
    EXPECT_EQ(W.v(1, Lane), Lane);
  }
  EXPECT_EQ(W.exec(), ~uint64_t(0));
}

TEST(Alu, LanePermutations) {
  OneWave W("gfx1100");
  W.fillWith(0, identity);
  W.fillWith(7, [](unsigned Lane) { return 4 * (Lane + 1); });
  W.run("v_mov_b32_dpp v1, v0 quad_perm:[3,0,0,1]\n"
        "v_mov_b32_dpp v2, v0 dpp8:[7,6,5,4,3,2,1,0]\n"
        "v_permlanex16_b32 v3, v0, 0x3210, 0\n"
        "ds_swizzle_b32 v4, v0 offset:swizzle(SWAP,2)\n"
        "ds_bpermute_b32 v5, v7, v0\n"
        "ds_permute_b32 v6, v7, v0");
  EXPECT_EQ(W.lanes(1, 5), (Words{3, 0, 0, 1, 7}));
  EXPECT_EQ(W.lanes(2, 3), (Words{7, 6, 5}));
  EXPECT_EQ(W.lanes(3, 5), (Words{16, 17, 18, 19, 16}));
  EXPECT_EQ(W.lanes(4, 4), (Words{2, 3, 0, 1}));
  EXPECT_EQ(W.lanes(5, 2), (Words{1, 2}));
  EXPECT_EQ(W.lanes(6, 2), (Words{31, 0}));
}

TEST(Alu, LaneAccessIgnoresExec) {
  OneWave W("gfx90a");
  W.fillWith(0, identity);
  W.setPair(sgpr::Exec, 0x0000010100000000);
  W.run("v_readfirstlane_b32 s0, v0\n"
        "v_readlane_b32 s1, v0, 5\n"
        "v_writelane_b32 v0, s0, 6\n"
        "v_mbcnt_lo_u32_b32 v1, -1, 0\n"
        "v_mbcnt_hi_u32_b32 v1, exec_hi, v1");
  EXPECT_EQ(W.S[0], 32U);
  EXPECT_EQ(W.S[1], 5U);
  EXPECT_EQ(W.v(0, 6), 32U);
  EXPECT_EQ(W.v(1, 40), 33U);
}

TEST(Alu, IndexedRegisters) {
  OneWave Old("gfx90a"), New("gfx1100");
  Old.fill(12, 5);
  New.fill(12, 5);
  Old.run("s_set_gpr_idx_on 2, gpr_idx(SRC0)\n"
          "v_mov_b32 v0, v10\n"
          "s_set_gpr_idx_on 3, gpr_idx(DST)\n"
          "v_mov_b32 v10, v0\n"
          "s_set_gpr_idx_off");
  New.run("s_mov_b32 m0, 2\n"
          "v_movrels_b32 v0, v10\n"
          "v_movreld_b32 v11, v0");
  EXPECT_EQ(Old.v(13), 5U);
  EXPECT_EQ(New.v(13), 5U);
}

TEST(Alu, ModeSetsRoundingAndDenormals) {
  OneWave W("gfx1100");
  W.fill(0, 1);
  W.run("v_add_f32 v1, v0, v0\n"
        "s_round_mode 1\n"
        "v_add_f32 v2, 1.0, v0\n"
        "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 6), 0\n"
        "v_add_f32 v3, v0, v0\n"
        "s_getreg_b32 s0, hwreg(HW_REG_MODE, 4, 4)");
  EXPECT_EQ(W.v(1), 2U);
  EXPECT_EQ(W.v(2), toBits(1.0F) + 1);
  EXPECT_EQ(W.v(3), 0U);
  EXPECT_EQ(W.S[0], 12U);
}

TEST(Alu, UnknownFormsStopWhereTheyAre) {
  for (const char *Unknown : {"v_mfma_f32_4x4x1f32 a[0:3], v0, v1, a[0:3]",
                              "global_load_dword v2, s[4:5] lds",
                              "s_getreg_b32 s0, hwreg(HW_REG_HW_ID)",
                              "v_dot4_i32_i8 v0, v1, v2, v3 clamp"}) {
    OneWave W("gfx90a");
    W.run(std::string("s_mov_b32 s8, 1\n") + Unknown + "\ns_mov_b32 s8, 2");
    EXPECT_EQ(W.State, WaveState::Faulted) << Unknown;
    EXPECT_EQ(W.Fault, FaultKind::Unsupported) << Unknown;
    EXPECT_EQ(W.S[8], 1U) << Unknown;
  }
}

TEST(Alu, BufferWithALiteralIsInvalid) {
  OneWave W("gfx90a");
  W.runEachWord({"\x00\x30\x92\xe2\x81\xd2\x15\xff\x06\x91\x48\x1b", 12});
  EXPECT_EQ(W.Fault, FaultKind::Unsupported);
}

TEST(Alu, RandomBytesNeverCrash) {
  std::mt19937 Random(1);
  for (const Architecture &Arch : architectures()) {
    OneWave W(Arch.Name);
    unsigned Executed = 0;
    for (unsigned Round = 0; Round < 40; ++Round) {
      std::string Code(1024, 0);
      // Sparse bits make more of the words valid instructions.
      for (auto [I, Byte] : llvm::enumerate(Code)) {
        unsigned Bits = Random();
        Byte = char(I % 4 == 3 ? Bits : Bits & Bits >> 8);
      }
      Executed += W.runEachWord(Code);
    }
    EXPECT_GT(Executed, 1000U);
  }
}

} // namespace

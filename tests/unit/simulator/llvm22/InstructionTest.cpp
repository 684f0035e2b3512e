//===- InstructionTest.cpp - What LLVM 19 cannot assemble -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../OneWave.h"

#include <gtest/gtest.h>

using namespace amdgpusim;

namespace {

TEST(Literal, MayHoldTheValueOfAnInlineConstant) {
  OneWave W("gfx90a");
  W.run("s_add_u32 s0, 2, lit(1)");
  EXPECT_EQ(W.S[0], 3U);
}

TEST(RegisterHalves, AreReadAndWrittenAlone) {
  for (const char *Arch : {"gfx1100", "gfx1201"}) {
    OneWave W(Arch);
    for (unsigned Register = 0; Register < 6; ++Register)
      W.fill(Register, 0x44003c00); // 4.0 and 1.0
    W.S[0] = 1;
    W.run("v_mov_b16 v1.h, v0.l\n"
          "v_fmac_f16 v2.h, v0.l, v0.h\n"
          "v_cndmask_b16 v3.l, v0.l, -v0.h, s0\n"
          "v_swap_b16 v4.l, v4.h\n"
          "v_add_f16_e64 v5.h, v0.h, -|v0.l|\n"
          "v_cvt_f32_f16 v6, v0.h\n"
          "v_cmp_gt_f16 vcc_lo, v0.h, v0.l");
    EXPECT_EQ(W.v(1), 0x3c003c00U);
    EXPECT_EQ(W.v(2), 0x48003c00U);
    EXPECT_EQ(W.lanes(3, 2), (Words{0x4400c400, 0x44003c00}));
    EXPECT_EQ(W.v(4), 0x3c004400U);
    EXPECT_EQ(W.v(5), 0x42003c00U);
    EXPECT_EQ(W.v(6), toBits(4.0F));
    EXPECT_EQ(W.S[sgpr::Vcc], ~0U);
  }
}

TEST(Cdna4, TruthTables) {
  OneWave W("gfx950");
  W.fill(0, 0xccf0);
  W.fill(1, 0xcc);
  W.fill(2, 0xaa);
  W.fill(4, 0x1234);
  W.fill(5, 0x1234);
  W.run("v_bitop3_b32 v3, v0, v1, v2 bitop3:0x6e\n"
        "v_bitop3_b16 v4, v0, v1, v2 bitop3:0x6e op_sel:[0,0,0,1]\n"
        "v_bitop3_b32 v5, v0, v1, v2");
  EXPECT_EQ(W.v(3), 0x6eU);
  EXPECT_EQ(W.v(4), 0x006e1234U);
  EXPECT_EQ(W.v(5), 0U);
}

TEST(Cdna4, PackingConversions) {
  OneWave W("gfx950");
  W.fill(0, 0x3f808000); // Halfway between two bfloats.
  W.fill(1, 0x3f818000);
  W.fill(2, -1000);
  W.run("v_cvt_pk_bf16_f32 v3, v0, v1\n"
        "v_cvt_f32_bf16 v4, v3\n"
        "v_cvt_pk_f16_f32 v5, 1.0, -|v0|\n"
        "v_ashr_pk_i8_i32 v6, v2, 20, 2\n"
        "v_ashr_pk_u8_i32 v7, v2, v0, 2");
  EXPECT_EQ(W.v(3), 0x3f823f80U);
  EXPECT_EQ(W.v(4), toBits(1.0F));
  EXPECT_EQ(W.v(5), 0xbc043c00U);
  EXPECT_EQ(W.v(6), 0x0580U);
  EXPECT_EQ(W.v(7), 0xff00U);
}

TEST(Cdna4, RowsSwapBetweenRegisters) {
  OneWave W("gfx950");
  for (unsigned Register = 0; Register < 4; ++Register)
    W.fillWith(Register,
               [&](unsigned Lane) { return Register % 2 * 10 + Lane / 16; });
  W.run("v_permlane16_swap_b32 v0, v1\n"
        "v_permlane32_swap_b32 v2, v3");
  auto Rows = [&](unsigned R) {
    return Words{W.v(R, 0), W.v(R, 16), W.v(R, 32), W.v(R, 48)};
  };
  EXPECT_EQ(Rows(0), (Words{0, 10, 2, 12}));
  EXPECT_EQ(Rows(1), (Words{1, 11, 3, 13}));
  EXPECT_EQ(Rows(2), (Words{0, 1, 10, 11}));
  EXPECT_EQ(Rows(3), (Words{2, 3, 12, 13}));
}

} // namespace

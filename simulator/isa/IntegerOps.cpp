//===- IntegerOps.cpp - Vector moves, integer and bit operations ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A name that ends in ".clamp" is the instruction with its clamp modifier,
// which for integers means saturation.
//
//===----------------------------------------------------------------------===//

#include "isa/IntegerMath.h"
#include "isa/VectorOp.h"

#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace amdgpusim {

/// The low 24 bits, extended as T says.
template <typename T> static I64 low24(T Value) {
  return extractField(Value, 0, 24);
}

/// One byte of v_perm_b32's result.
static U32 selectByte(U64 Bytes, U32 Selector) {
  if (Selector < 8)
    return Bytes >> 8 * Selector & 0xff;
  if (Selector < 12)
    return Bytes >> (16 * (Selector - 8) + 15) & 1 ? 0xff : 0;
  return Selector == 12 ? 0 : 0xff;
}

/// The dot product of the \p Width-bit elements, extended as their types say.
template <unsigned Width, typename T> static I64 dot(T A, T B) {
  I64 Sum = 0;
  for (unsigned Offset = 0; Offset < 32; Offset += Width)
    Sum += I64(extractField(A, Offset, Width)) * extractField(B, Offset, Width);
  return Sum;
}

template <unsigned Width> static U32 sumOfDifferences(U32 A, U32 B) {
  U32 Sum = 0;
  for (unsigned Offset = 0; Offset < 32; Offset += Width)
    Sum += std::abs(I64(extractField(A, Offset, Width)) -
                    extractField(B, Offset, Width));
  return Sum;
}

/// Bit 4a + 2b + c of \p Table is the result for the bits a, b and c.
static U32 applyTruthTable(U32 A, U32 B, U32 C, U32 Table) {
  U32 Result = 0;
  for (unsigned Row = 0; Row < 8; ++Row)
    Result |= -(Table >> Row & 1) & (Row & 4 ? A : ~A) & (Row & 2 ? B : ~B) &
              (Row & 1 ? C : ~C);
  return Result;
}

static void move(Wave &W, const MicroOp &Op) {
  if (Op.Src[0].IsVector)
    copyLanes(W.row(Op.Dst), W.row(Op.Src[0].Index), W.exec());
  else
    fillLanes(W.row(Op.Dst), Op.Src[0].read32(W), W.exec());
}

static void addMoves(SemanticsTable &Table) {
  constexpr OperandType Word = OperandType::of<U32>();
  Table.add(
      "v_mov_b32 v_accvgpr_read_b32 v_accvgpr_write_b32 v_accvgpr_mov_b32",
      move, Word, /*HasScalarResult=*/false, /*HasFlag=*/false, Word);
  addVectorOp(Table, "v_mov_b16", [](U16 A) { return A; });
  addVectorOp(Table, "v_mov_b64", [](U64 A) { return A; });
}

template <typename T> static void addOrdering(SemanticsTable &Table) {
  auto Add = [&](const char *Stem, auto Compute) {
    addVectorOp(Table, typed<T>(Stem), Compute);
  };
  using std::max, std::min;
  Add("v_min", [](T A, T B) { return min(A, B); });
  Add("v_max", [](T A, T B) { return max(A, B); });
  Add("v_min3", [](T A, T B, T C) { return min(min(A, B), C); });
  Add("v_max3", [](T A, T B, T C) { return max(max(A, B), C); });
  Add("v_med3",
      [](T A, T B, T C) { return max(min(A, B), min(max(A, B), C)); });
  if constexpr (sizeof(T) == 4) {
    Add("v_minmax", [](T A, T B, T C) { return max(min(A, B), C); });
    Add("v_maxmin", [](T A, T B, T C) { return min(max(A, B), C); });
  }
}

template <typename T> static void addAdditions(SemanticsTable &Table) {
  auto Add = [&](const std::string &Stem, const char *Suffix, auto Compute) {
    addVectorOp(Table,
                typed<T>(Stem) + Suffix + ' ' + typed<T>(Stem + "_nc") + Suffix,
                Compute);
  };
  Add("v_add", "", [](T A, T B) -> T { return U32(A) + U32(B); });
  Add("v_sub", "", [](T A, T B) -> T { return U32(A) - U32(B); });
  Add("v_add", ".clamp", [](T A, T B) { return saturate<T>(I64(A) + B); });
  Add("v_sub", ".clamp", [](T A, T B) { return saturate<T>(I64(A) - B); });
  if constexpr (std::is_unsigned_v<T>) {
    Add("v_subrev", "", [](T A, T B) -> T { return B - A; });
    Add("v_subrev", ".clamp", [](T A, T B) { return saturate<T>(I64(B) - A); });
  }
}

static void addCarryOps(SemanticsTable &Table) {
  auto Add = [&](StringRef Mnemonics, auto Compute) {
    addVectorOp(Table, Mnemonics, Compute);
  };
  Add("v_add_co_u32", [](U32 A, U32 B) { return addWithCarry(A, B, false); });
  Add("v_sub_co_u32",
      [](U32 A, U32 B) { return subtractWithBorrow(A, B, false); });
  Add("v_subrev_co_u32",
      [](U32 A, U32 B) { return subtractWithBorrow(B, A, false); });
  Add("v_addc_co_u32 v_add_co_ci_u32",
      [](U32 A, U32 B, bool C) { return addWithCarry(A, B, C); });
  Add("v_subb_co_u32 v_sub_co_ci_u32",
      [](U32 A, U32 B, bool C) { return subtractWithBorrow(A, B, C); });
  Add("v_subbrev_co_u32 v_subrev_co_ci_u32",
      [](U32 A, U32 B, bool C) { return subtractWithBorrow(B, A, C); });
  Add("v_add_co_u32.clamp", [](U32 A, U32 B) -> Flagged<U32> {
    return {saturate<U32>(I64(A) + B), A + B < A};
  });
  Add("v_sub_co_u32.clamp", [](U32 A, U32 B) -> Flagged<U32> {
    return {saturate<U32>(I64(A) - B), A < B};
  });
}

static void addMultiplications(SemanticsTable &Table) {
  auto Add = [&](StringRef Mnemonics, auto Compute) {
    addVectorOp(Table, Mnemonics, Compute);
  };
  Add("v_mul_lo_u16", [](U16 A, U16 B) -> U16 { return U32(A) * B; });
  Add("v_mul_lo_u32", [](U32 A, U32 B) { return A * B; });
  Add("v_mul_hi_u32", [](U32 A, U32 B) { return multiplyHigh(A, B); });
  Add("v_mul_hi_i32", [](I32 A, I32 B) { return multiplyHigh(A, B); });
  Add("v_mul_u32_u24", [](U32 A, U32 B) -> U32 { return low24(A) * low24(B); });
  Add("v_mul_i32_i24", [](I32 A, I32 B) -> U32 { return low24(A) * low24(B); });
  Add("v_mul_hi_u32_u24",
      [](U32 A, U32 B) -> U32 { return low24(A) * low24(B) >> 32; });
  Add("v_mul_hi_i32_i24",
      [](I32 A, I32 B) -> U32 { return low24(A) * low24(B) >> 32; });

  Add("v_mad_u16 v_mad_i16 v_mad_legacy_u16 v_mad_legacy_i16",
      [](U16 A, U16 B, U16 C) -> U16 { return U32(A) * B + C; });
  Add("v_mad_u32_u16", [](U16 A, U16 B, U32 C) { return U32(A) * B + C; });
  Add("v_mad_i32_i16", [](I16 A, I16 B, U32 C) { return U32(A * B) + C; });
  Add("v_mad_u32_u24",
      [](U32 A, U32 B, U32 C) -> U32 { return low24(A) * low24(B) + C; });
  Add("v_mad_i32_i24",
      [](I32 A, I32 B, U32 C) -> U32 { return low24(A) * low24(B) + C; });
  Add("v_mul_u32_u24.clamp",
      [](U32 A, U32 B) { return saturate<U32>(low24(A) * low24(B)); });
  Add("v_mul_i32_i24.clamp",
      [](I32 A, I32 B) { return saturate<I32>(low24(A) * low24(B)); });
  Add("v_mad_u32_u24.clamp", [](U32 A, U32 B, U32 C) {
    return saturate<U32>(low24(A) * low24(B) + C);
  });
  Add("v_mad_i32_i24.clamp", [](I32 A, I32 B, I32 C) {
    return saturate<I32>(low24(A) * low24(B) + C);
  });
  Add("v_mad_u64_u32 v_mad_co_u64_u32",
      [](U32 A, U32 B, U64 C) -> Flagged<U64> {
        U64 Sum = U64(A) * B + C;
        return {Sum, Sum < C};
      });
  // The flag is bit 64 of the exact sum.
  Add("v_mad_i64_i32 v_mad_co_i64_i32",
      [](I32 A, I32 B, I64 C) -> Flagged<I64> {
        I64 Sum = 0;
        bool Overflows = AddOverflow(I64(A) * B, C, Sum);
        return {Sum, (Sum < 0) != Overflows};
      });

  Add("v_dot2_u32_u16",
      [](U32 A, U32 B, U32 C) -> U32 { return dot<16>(A, B) + C; });
  Add("v_dot2_i32_i16 v_dot2c_i32_i16",
      [](I32 A, I32 B, I32 C) -> U32 { return dot<16>(A, B) + C; });
  Add("v_dot4_u32_u8",
      [](U32 A, U32 B, U32 C) -> U32 { return dot<8>(A, B) + C; });
  Add("v_dot4_i32_i8 v_dot4c_i32_i8",
      [](I32 A, I32 B, I32 C) -> U32 { return dot<8>(A, B) + C; });
  Add("v_dot8_u32_u4",
      [](U32 A, U32 B, U32 C) -> U32 { return dot<4>(A, B) + C; });
  Add("v_dot8_i32_i4 v_dot8c_i32_i4",
      [](I32 A, I32 B, I32 C) -> U32 { return dot<4>(A, B) + C; });
  Add("v_sad_u8",
      [](U32 A, U32 B, U32 C) { return sumOfDifferences<8>(A, B) + C; });
  Add("v_sad_u16",
      [](U32 A, U32 B, U32 C) { return sumOfDifferences<16>(A, B) + C; });
  Add("v_sad_u32",
      [](U32 A, U32 B, U32 C) { return sumOfDifferences<32>(A, B) + C; });
}

template <typename T> static void addShifts(SemanticsTable &Table) {
  using Signed = std::make_signed_t<T>;
  using Amount = std::conditional_t<sizeof(T) == 2, U16, U32>;
  addVectorOp(Table, untyped<T>("v_lshlrev"),
              [](Amount N, T A) { return shiftLeft(A, N); });
  addVectorOp(Table, untyped<T>("v_lshrrev"),
              [](Amount N, T A) { return shiftRight(A, N); });
  addVectorOp(Table, typed<Signed>("v_ashrrev"),
              [](Amount N, Signed A) { return shiftRight(A, N); });
}

template <typename T> static void addLogic(SemanticsTable &Table) {
  auto Add = [&](const char *Stem, auto Compute) {
    addVectorOp(Table, untyped<T>(Stem), Compute);
  };
  Add("v_and", [](T A, T B) -> T { return A & B; });
  Add("v_or", [](T A, T B) -> T { return A | B; });
  Add("v_xor", [](T A, T B) -> T { return A ^ B; });
  Add("v_not", [](T A) -> T { return ~A; });
  Add("v_cndmask", [](T A, T B, bool Take) { return Take ? B : A; });
  if constexpr (sizeof(T) < 8)
    Add("v_bitop3", [](T A, T B, T C, U32 Truth) -> T {
      return applyTruthTable(A, B, C, Truth);
    });
}

static void addBitOps(SemanticsTable &Table) {
  auto Add = [&](StringRef Mnemonics, auto Compute) {
    addVectorOp(Table, Mnemonics, Compute);
  };
  Add("v_xnor_b32", [](U32 A, U32 B) { return ~(A ^ B); });
  Add("v_or3_b32", [](U32 A, U32 B, U32 C) { return A | B | C; });
  Add("v_xor3_b32", [](U32 A, U32 B, U32 C) { return A ^ B ^ C; });
  Add("v_and_or_b32", [](U32 A, U32 B, U32 C) { return (A & B) | C; });
  Add("v_add3_u32", [](U32 A, U32 B, U32 C) { return A + B + C; });
  Add("v_xad_u32", [](U32 A, U32 B, U32 C) { return (A ^ B) + C; });
  Add("v_lshl_or_b32", [](U32 A, U32 N, U32 C) { return shiftLeft(A, N) | C; });
  Add("v_lshl_add_u32",
      [](U32 A, U32 N, U32 C) { return shiftLeft(A, N) + C; });
  Add("v_lshl_add_u64", [](U64 A, U32 N, U64 C) { return (A << (N & 7)) + C; });
  Add("v_add_lshl_u32",
      [](U32 A, U32 B, U32 N) { return shiftLeft(A + B, N); });

  Add("v_bfe_u32", [](U32 A, U32 Offset, U32 Width) {
    return extractField(A, Offset, Width % 32);
  });
  Add("v_bfe_i32", [](I32 A, U32 Offset, U32 Width) {
    return extractField(A, Offset, Width % 32);
  });
  Add("v_bfi_b32",
      [](U32 Mask, U32 A, U32 B) { return (A & Mask) | (B & ~Mask); });
  Add("v_bfm_b32",
      [](U32 Width, U32 Offset) { return fieldMask<U32>(Width, Offset); });
  Add("v_bfrev_b32", [](U32 A) { return reverseBits(A); });
  Add("v_alignbit_b32", [](U32 High, U32 Low, U32 N) -> U32 {
    return Make_64(High, Low) >> N % 32;
  });
  Add("v_alignbyte_b32", [](U32 High, U32 Low, U32 N) -> U32 {
    return Make_64(High, Low) >> N % 4 * 8;
  });
  Add("v_perm_b32", [](U32 High, U32 Low, U32 Selectors) {
    U32 Result = 0;
    for (unsigned Shift = 0; Shift < 32; Shift += 8)
      Result |= selectByte(Make_64(High, Low), Selectors >> Shift & 0xff)
                << Shift;
    return Result;
  });

  Add("v_bcnt_u32_b32", [](U32 A, U32 B) { return popcount(A) + B; });
  Add("v_ffbl_b32 v_ctz_i32_b32", [](U32 A) { return findLowestOne(A); });
  Add("v_ffbh_u32 v_clz_i32_u32", [](U32 A) { return findHighestOne(A); });
  Add("v_ffbh_i32 v_cls_i32", [](I32 A) { return findHighestNonSign(A); });
  Add("v_mbcnt_lo_u32_b32", [](U32 Mask, U32 Base, LaneId Lane) {
    return popcount(Mask & Lo_32((U64(1) << U32(Lane)) - 1)) + Base;
  });
  Add("v_mbcnt_hi_u32_b32", [](U32 Mask, U32 Base, LaneId Lane) {
    return popcount(Mask & Hi_32((U64(1) << U32(Lane)) - 1)) + Base;
  });
}

void addIntegerOps(SemanticsTable &Table) {
  addMoves(Table);
  addOrdering<U16>(Table);
  addOrdering<I16>(Table);
  addOrdering<U32>(Table);
  addOrdering<I32>(Table);
  addAdditions<U16>(Table);
  addAdditions<I16>(Table);
  addAdditions<U32>(Table);
  addAdditions<I32>(Table);
  addCarryOps(Table);
  addMultiplications(Table);
  addShifts<U16>(Table);
  addShifts<U32>(Table);
  addShifts<U64>(Table);
  addLogic<U16>(Table);
  addLogic<U32>(Table);
  addLogic<U64>(Table);
  addBitOps(Table);
}

} // namespace amdgpusim

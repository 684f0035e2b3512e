//===- ScalarOps.cpp - The scalar ALU -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "isa/IntegerMath.h"
#include "isa/Semantics.h"

#include "llvm/Support/MathExtras.h"

#include <functional>

using namespace llvm;

namespace amdgpusim {

/// A bool, which can only be the last parameter, is SCC.
template <typename T> static T readScalar(const Wave &W, const Operand &Op) {
  if constexpr (std::is_same_v<T, bool>)
    return W.S[sgpr::Scc];
  else if constexpr (sizeof(T) == 8)
    return Op.read64(W);
  else
    return Op.read32(W);
}

template <typename T>
static void writeScalar(Wave &W, unsigned Index, T Value) {
  if constexpr (sizeof(T) == 8)
    W.setPair(Index, Value);
  else
    W.S[Index] = Value;
}

template <typename Result, typename... Params, typename Fn, size_t... I>
static void runScalar(Wave &W, const MicroOp &Op, const Fn &Compute,
                      std::index_sequence<I...>) {
  using Traits = ResultTraits<Result>;
  Result Computed = Compute(readScalar<Params>(W, Op.Src[I])...);
  if constexpr (!std::is_void_v<typename Traits::Value>)
    writeScalar(W, Op.Dst, Traits::value(Computed));
  if constexpr (Traits::HasFlag)
    W.S[sgpr::Scc] = Traits::flag(Computed);
}

template <typename Fn, typename Result, typename... Params>
static void addScalarOp(SemanticsTable &Table, StringRef Mnemonics, Fn Compute,
                        Result (*)(Params...)) {
  static const Fn Saved = Compute;
  Handler Run = [](Wave &W, const MicroOp &Op) {
    runScalar<Result, Params...>(W, Op, Saved,
                                 std::index_sequence_for<Params...>());
  };
  Table.add(Mnemonics, Run,
            OperandType::of<typename ResultTraits<Result>::Value>(),
            /*HasScalarResult=*/true, /*HasFlag=*/false,
            {std::is_same_v<Params, bool> ? OperandType()
                                          : OperandType::of<Params>()...});
}

/// Like addVectorOp, but a flag is SCC, which takes no operand.
template <typename Fn>
static void addScalarOp(SemanticsTable &Table, StringRef Mnemonics,
                        Fn Compute) {
  addScalarOp(Table, Mnemonics, Compute, +Compute);
}

/// Most instructions set SCC if their result is not zero.
template <typename T> static Flagged<T> tested(T Value) {
  return {Value, Value != 0};
}

/// The flag is signed overflow.
static Flagged<I32> narrowed(I64 Value) {
  return {I32(Value), Value != I32(Value)};
}

/// Adds a bitwise operation, and its form that saves and replaces EXEC.
template <typename T, typename Fn>
static void addBitwise(SemanticsTable &Table, ArrayRef<std::string> Stems,
                       Fn Compute) {
  static const Fn Saved = Compute;
  Handler SaveExec = [](Wave &W, const MicroOp &Op) {
    T Old = readScalar<T>(W, Operand::scalar(sgpr::Exec));
    T New = Saved(readScalar<T>(W, Op.Src[0]), Old);
    writeScalar(W, Op.Dst, Old);
    writeScalar(W, sgpr::Exec, New);
    W.S[sgpr::Scc] = New != 0;
  };
  for (const std::string &Stem : Stems) {
    addScalarOp(Table, untyped<T>(Stem),
                [](T A, T B) { return tested<T>(Saved(A, B)); });
    Table.add(untyped<T>(Stem + "_saveexec"), SaveExec, OperandType::of<T>(),
              /*HasScalarResult=*/true, /*HasFlag=*/false,
              {OperandType::of<T>()});
  }
}

template <typename T> static void addBitOps(SemanticsTable &Table) {
  using Signed = std::make_signed_t<T>;
  auto Add = [&](const std::string &Mnemonic, auto Compute) {
    addScalarOp(Table, Mnemonic, Compute);
  };

  addBitwise<T>(Table, {"s_and"}, [](T A, T B) { return A & B; });
  addBitwise<T>(Table, {"s_or"}, [](T A, T B) { return A | B; });
  addBitwise<T>(Table, {"s_xor"}, [](T A, T B) { return A ^ B; });
  addBitwise<T>(Table, {"s_nand"}, [](T A, T B) { return ~(A & B); });
  addBitwise<T>(Table, {"s_nor"}, [](T A, T B) { return ~(A | B); });
  addBitwise<T>(Table, {"s_xnor"}, [](T A, T B) { return ~(A ^ B); });
  addBitwise<T>(Table, {"s_andn1", "s_and_not0"},
                [](T A, T B) { return ~A & B; });
  addBitwise<T>(Table, {"s_andn2", "s_and_not1"},
                [](T A, T B) { return A & ~B; });
  addBitwise<T>(Table, {"s_orn1", "s_or_not0"},
                [](T A, T B) { return ~A | B; });
  addBitwise<T>(Table, {"s_orn2", "s_or_not1"},
                [](T A, T B) { return A | ~B; });

  Add(untyped<T>("s_mov"), [](T A) { return A; });
  Add(untyped<T>("s_cmov"), [](T A, T Old, bool Scc) { return Scc ? A : Old; });
  Add(untyped<T>("s_cselect"), [](T A, T B, bool Scc) { return Scc ? A : B; });
  Add(untyped<T>("s_not"), [](T A) { return tested<T>(~A); });
  Add(untyped<T>("s_brev"), [](T A) { return reverseBits(A); });

  Add(untyped<T>("s_lshl"), [](T A, U32 N) { return tested(shiftLeft(A, N)); });
  Add(untyped<T>("s_lshr"),
      [](T A, U32 N) { return tested(shiftRight(A, N)); });
  Add(typed<Signed>("s_ashr"),
      [](Signed A, U32 N) { return tested(shiftRight(A, N)); });
  Add(untyped<T>("s_bfm"),
      [](U32 Width, U32 Offset) { return fieldMask<T>(Width, Offset); });
  Add(typed<T>("s_bfe"), [](T A, U32 Field) {
    return tested(extractField(A, Field, Field >> 16 & 0x7f));
  });
  Add(typed<Signed>("s_bfe"), [](Signed A, U32 Field) {
    return tested(extractField(A, Field, Field >> 16 & 0x7f));
  });

  Add(untyped<T>("s_bitset0"),
      [](U32 N, T Old) { return Old & ~shiftLeft<T>(1, N); });
  Add(untyped<T>("s_bitset1"),
      [](U32 N, T Old) { return Old | shiftLeft<T>(1, N); });
  Add(untyped<T>("s_bitcmp0"),
      [](T A, U32 N) { return (shiftRight(A, N) & 1) == 0; });
  Add(untyped<T>("s_bitcmp1"),
      [](T A, U32 N) { return (shiftRight(A, N) & 1) == 1; });

  Add(untyped<T>("s_bcnt0_i32"), [](T A) { return tested(popcount(T(~A))); });
  Add(untyped<T>("s_bcnt1_i32"), [](T A) { return tested(popcount(A)); });
  Add(untyped<T>("s_ff0_i32"), [](T A) { return findLowestOne(T(~A)); });
  Add(untyped<T>("s_ff1_i32") + ' ' + untyped<T>("s_ctz_i32"),
      [](T A) { return findLowestOne(A); });
  Add(untyped<T>("s_flbit_i32") + ' ' + typed<T>("s_clz_i32"),
      [](T A) { return findHighestOne(A); });
  Add(sizeof(T) == 4 ? "s_flbit_i32 s_cls_i32"
                     : "s_flbit_i32_i64 s_cls_i32_i64",
      [](Signed A) { return findHighestNonSign(A); });
}

/// \p Immediate is the type of the second operand.
template <typename T, typename Immediate>
static void addScalarComparisons(SemanticsTable &Table,
                                 const std::string &Stem) {
  auto Add = [&](const char *Condition, auto Compute) {
    addScalarOp(Table, typed<T>(Stem + Condition), Compute);
  };
  Add("_eq", [](T A, Immediate B) { return A == B; });
  Add("_lg", [](T A, Immediate B) { return A != B; });
  Add("_lt", [](T A, Immediate B) { return A < B; });
  Add("_le", [](T A, Immediate B) { return A <= B; });
  Add("_gt", [](T A, Immediate B) { return A > B; });
  Add("_ge", [](T A, Immediate B) { return A >= B; });
}

template <unsigned Shift> static void addShiftedAdd(SemanticsTable &Table) {
  addScalarOp(Table, "s_lshl" + std::to_string(Shift) + "_add_u32",
              [](U32 A, U32 B) -> Flagged<U32> {
                U64 Sum = (U64(A) << Shift) + B;
                return {U32(Sum), Sum >> 32 != 0};
              });
}

static void addArithmetic(SemanticsTable &Table) {
  auto Add = [&](StringRef Mnemonics, auto Compute) {
    addScalarOp(Table, Mnemonics, Compute);
  };

  Add("s_add_u32 s_add_co_u32",
      [](U32 A, U32 B) { return addWithCarry(A, B, false); });
  Add("s_addc_u32 s_add_co_ci_u32",
      [](U32 A, U32 B, bool C) { return addWithCarry(A, B, C); });
  Add("s_sub_u32 s_sub_co_u32",
      [](U32 A, U32 B) { return subtractWithBorrow(A, B, false); });
  Add("s_subb_u32 s_sub_co_ci_u32",
      [](U32 A, U32 B, bool C) { return subtractWithBorrow(A, B, C); });
  Add("s_add_i32 s_add_co_i32",
      [](I32 A, I32 B) { return narrowed(I64(A) + B); });
  Add("s_sub_i32 s_sub_co_i32",
      [](I32 A, I32 B) { return narrowed(I64(A) - B); });
  Add("s_mul_i32", [](U32 A, U32 B) { return A * B; });
  Add("s_mul_hi_u32", [](U32 A, U32 B) { return multiplyHigh(A, B); });
  Add("s_mul_hi_i32", [](I32 A, I32 B) { return multiplyHigh(A, B); });
  Add("s_add_nc_u64", [](U64 A, U64 B) { return A + B; });
  Add("s_sub_nc_u64", [](U64 A, U64 B) { return A - B; });
  Add("s_mul_u64", [](U64 A, U64 B) { return A * B; });
  addShiftedAdd<1>(Table);
  addShiftedAdd<2>(Table);
  addShiftedAdd<3>(Table);
  addShiftedAdd<4>(Table);

  Add("s_min_i32",
      [](I32 A, I32 B) { return Flagged<I32>{std::min(A, B), A < B}; });
  Add("s_min_u32",
      [](U32 A, U32 B) { return Flagged<U32>{std::min(A, B), A < B}; });
  Add("s_max_i32",
      [](I32 A, I32 B) { return Flagged<I32>{std::max(A, B), A > B}; });
  Add("s_max_u32",
      [](U32 A, U32 B) { return Flagged<U32>{std::max(A, B), A > B}; });
  Add("s_abs_i32", [](I32 A) { return tested(U32(std::abs(I64(A)))); });
  Add("s_absdiff_i32",
      [](U32 A, U32 B) { return tested(U32(std::abs(I64(I32(A - B))))); });

  Add("s_sext_i32_i8", [](I32 A) { return extractField(A, 0, 8); });
  Add("s_sext_i32_i16 s_movk_i32", [](I16 A) { return I32(A); });
  Add("s_cmovk_i32", [](I16 K, I32 Old, bool Scc) { return Scc ? K : Old; });
  Add("s_addk_i32 s_addk_co_i32",
      [](I16 K, I32 Old) { return narrowed(I64(Old) + K); });
  Add("s_mulk_i32", [](I16 K, U32 Old) { return Old * K; });

  Add("s_pack_ll_b32_b16", [](U32 A, U32 B) { return U16(A) | B << 16; });
  Add("s_pack_lh_b32_b16",
      [](U32 A, U32 B) { return U16(A) | (B & 0xffff0000); });
  Add("s_pack_hl_b32_b16", [](U32 A, U32 B) { return A >> 16 | B << 16; });
  Add("s_pack_hh_b32_b16",
      [](U32 A, U32 B) { return A >> 16 | (B & 0xffff0000); });
}

void addScalarOps(SemanticsTable &Table) {
  addArithmetic(Table);
  addBitOps<U32>(Table);
  addBitOps<U64>(Table);
  addScalarComparisons<I32, I32>(Table, "s_cmp");
  addScalarComparisons<U32, U32>(Table, "s_cmp");
  addScalarComparisons<U64, U64>(Table, "s_cmp");
  addScalarComparisons<I32, I16>(Table, "s_cmpk");
  addScalarComparisons<U32, U16>(Table, "s_cmpk");
}

} // namespace amdgpusim

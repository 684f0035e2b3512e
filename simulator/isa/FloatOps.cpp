//===- FloatOps.cpp - Vector floating-point arithmetic --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The hardware's reciprocal, root, exponential and trigonometric instructions
// are approximations. Here they are rounded from the host's results.
//
// "v_clamp" and "v_flush" are not instructions. They carry out the clamp
// modifier and the denormal mode.
//
//===----------------------------------------------------------------------===//

#include "isa/Division.h"
#include "isa/FloatMath.h"
#include "isa/VectorOp.h"

#include "llvm/Support/MathExtras.h"

#include <algorithm>

using namespace llvm;

namespace amdgpusim {

/// 53 bits of 2/pi, from where they matter for reducing \p Angle.
static F64 segmentOfTwoOverPi(F64 Angle, U32 Segment) {
  static constexpr U64 Fraction[] = {
      0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
      0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c,
      0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41,
      0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
      0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
      0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08,
      0x56033046fc7b0000};
  auto WordAt = [](unsigned Index) {
    return Index < std::size(Fraction) ? Fraction[Index] : 0;
  };

  int Exponent = biasedExponent(Angle);
  int Skipped = int(Segment % 32) * 53 + std::max(Exponent - 1077, 0);
  unsigned Word = Skipped / 64, Bit = Skipped % 64;
  U64 Leading = WordAt(Word) << Bit | WordAt(Word + 1) >> 1 >> (63 - Bit);
  return std::ldexp(F64(Leading >> 11),
                    -53 - Skipped + (Exponent >= 1968 ? 128 : 0));
}

/// The sine of an angle that is given in turns.
static F64 sineOfTurns(F64 Turns) {
  F64 Reduced = std::remainder(Turns, 1.0);
  if (std::abs(Reduced) > 0.25)
    Reduced = std::copysign(0.5, Reduced) - Reduced;
  return std::sin(2 * numbers::pi * Reduced);
}

/// The single-precision approximations know no denormals, whatever the mode.
template <typename T, typename Fn> static T approximate(T Value, Fn Compute) {
  if constexpr (sizeof(T) == 4)
    return flushed(T(Compute(F64(flushed(Value)))));
  else
    return T(Compute(F64(Value)));
}

template <typename T> static T fractionalPart(T Value) {
  T BelowOne = fromBits<T>(toBits(T(1)) - 1);
  T Part = T(widen(Value) - std::floor(widen(Value)));
  return Part > BelowOne ? BelowOne : Part;
}

template <typename T> static void addArithmetic(SemanticsTable &Table) {
  using Exponent = std::conditional_t<sizeof(T) == 2, I16, I32>;
  auto Add = [&](const std::string &Stem, auto Compute) {
    addVectorOp(Table, typed<T>(Stem), Compute);
  };

  Add("v_add", [](T A, T B) -> T { return A + B; });
  Add("v_mul", [](T A, T B) -> T { return A * B; });
  for (const char *Stem : {"v_fma", "v_fmac", "v_fmaak", "v_fmamk"})
    Add(Stem, [](T A, T B, T C) { return fusedMultiplyAdd(A, B, C); });
  Add("v_clamp", [](T A) { return A > 1 ? T(1) : A > 0 ? A : T(0); });
  Add("v_flush", [](T A) { return flushed(A); });

  Add("v_trunc", [](T A) { return T(std::trunc(widen(A))); });
  Add("v_floor", [](T A) { return T(std::floor(widen(A))); });
  Add("v_ceil", [](T A) { return T(std::ceil(widen(A))); });
  Add("v_rndne", [](T A) { return T(std::nearbyint(widen(A))); });
  Add("v_fract", [](T A) { return fractionalPart(A); });

  Add("v_ldexp", [](T A, Exponent N) { return T(std::ldexp(widen(A), N)); });
  Add("v_frexp_mant", [](T A) {
    int Unused = 0;
    return T(std::frexp(widen(A), &Unused));
  });
  Add(typed<Exponent>("v_frexp_exp"), [](T A) -> Exponent {
    int Result = 0;
    if (std::isfinite(widen(A)))
      std::frexp(widen(A), &Result);
    return Result;
  });

  Add("v_rcp", [](T A) { return approximate(A, [](F64 X) { return 1 / X; }); });
  Add("v_sqrt",
      [](T A) { return approximate(A, [](F64 X) { return std::sqrt(X); }); });
  Add("v_rsq", [](T A) {
    return approximate(A, [](F64 X) { return 1 / std::sqrt(X); });
  });
  Add("v_div_fixup", [](T Q, T D, T N) { return fixUpDivision(Q, D, N); });
}

/// What exists in half and single precision only.
template <typename T> static void addNarrowOps(SemanticsTable &Table) {
  auto Add = [&](const char *Stem, auto Compute) {
    addVectorOp(Table, typed<T>(Stem), Compute);
  };

  Add("v_sub", [](T A, T B) -> T { return A - B; });
  Add("v_subrev", [](T A, T B) -> T { return B - A; });
  // These round the product, and know no denormals.
  for (const char *Stem : {"v_mad", "v_mac", "v_madak", "v_madmk"})
    Add(Stem, [](T A, T B, T C) {
      return flushed(T(flushed(T(flushed(A) * flushed(B))) + flushed(C)));
    });

  Add("v_exp",
      [](T A) { return approximate(A, [](F64 X) { return std::exp2(X); }); });
  Add("v_log",
      [](T A) { return approximate(A, [](F64 X) { return std::log2(X); }); });
  Add("v_sin", [](T A) { return T(sineOfTurns(A)); });
  Add("v_cos",
      [](T A) { return T(sineOfTurns(std::remainder(F64(A), 1.0) + 0.25)); });
}

template <typename T> static void addDivisionSteps(SemanticsTable &Table) {
  addVectorOp(Table, typed<T>("v_div_scale"),
              [](T A, T D, T N) { return scaleForDivision(A, D, N); });
  addVectorOp(Table, typed<T>("v_div_fmas"), [](T A, T B, T Q, bool IsScaled) {
    return finishDivision(A, B, Q, IsScaled);
  });
}

void addFloatOps(SemanticsTable &Table) {
  addArithmetic<F16>(Table);
  addArithmetic<F32>(Table);
  addArithmetic<F64>(Table);
  addNarrowOps<F16>(Table);
  addNarrowOps<F32>(Table);
  addDivisionSteps<F32>(Table);
  addDivisionSteps<F64>(Table);

  auto Add = [&](StringRef Mnemonics, auto Compute) {
    addVectorOp(Table, Mnemonics, Compute);
  };
  Add("v_rcp_iflag_f32", [](F32 A) { return flushed(1 / flushed(A)); });
  Add("v_mul_legacy_f32 v_mul_dx9_zero_f32",
      [](F32 A, F32 B) { return A == 0 || B == 0 ? 0 : A * B; });
  Add("v_fma_legacy_f32 v_fmac_legacy_f32 v_fma_dx9_zero_f32 "
      "v_fmac_dx9_zero_f32",
      [](F32 A, F32 B, F32 C) {
        return A == 0 || B == 0 ? C : std::fma(A, B, C);
      });
  Add("v_fma_legacy_f16",
      [](F16 A, F16 B, F16 C) { return fusedMultiplyAdd(A, B, C); });
  Add("v_div_fixup_legacy_f16",
      [](F16 Q, F16 D, F16 N) { return fixUpDivision(Q, D, N); });
  Add("v_trig_preop_f64",
      [](F64 Angle, U32 N) { return segmentOfTwoOverPi(Angle, N); });
  Add("v_dot2_f32_f16 v_dot2c_f32_f16 v_dot2acc_f32_f16",
      [](U32 A, U32 B, F32 C) -> F32 {
        return F64(fromBits<F16>(A)) * F64(fromBits<F16>(B)) +
               F64(fromBits<F16>(A >> 16)) * F64(fromBits<F16>(B >> 16)) + C;
      });
  Add("v_dot2_f32_bf16 v_dot2c_f32_bf16 v_dot2acc_f32_bf16",
      [](U32 A, U32 B, F32 C) -> F32 {
        return F64(fromBfloat(A)) * fromBfloat(B) +
               F64(fromBfloat(A >> 16)) * fromBfloat(B >> 16) + C;
      });
}

} // namespace amdgpusim

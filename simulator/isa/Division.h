//===- Division.h - The steps of floating-point division --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The compiler divides by Newton's method. Three instructions keep that exact
// at the ends of the range: v_div_scale moves the operands away from them,
// v_div_fmas undoes the scaling in the last step, and v_div_fixup supplies the
// results for zeros, infinities and NaNs.
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_ISA_DIVISION_H
#define SIMULATOR_ISA_DIVISION_H

#include "isa/FloatMath.h"

namespace amdgpusim {

template <typename T> constexpr int DivisionScale = sizeof(T) == 4 ? 64 : 128;

/// \p Value is the denominator or the numerator. The flag says that the
/// quotient of the scaled operands is itself scaled.
template <typename T>
Flagged<T> scaleForDivision(T Value, T Denominator, T Numerator) {
  constexpr int Scale = DivisionScale<T>;
  constexpr int HugeQuotient = sizeof(T) == 4 ? 96 : 768;
  constexpr int TinyNumerator = sizeof(T) == 4 ? 23 : 53;
  if (Numerator == 0 || Denominator == 0)
    return {std::numeric_limits<T>::quiet_NaN(), false};

  auto ScaleOnly = [&](T Which, int Exponent) -> Flagged<T> {
    return {Value == Which ? std::ldexp(Value, Exponent) : Value, true};
  };
  if (biasedExponent(Numerator) - biasedExponent(Denominator) >= HugeQuotient)
    return ScaleOnly(Denominator, Scale);
  if (biasedExponent(Denominator) == 0)
    return {std::ldexp(Value, Scale), false};

  bool IsQuotientTiny = biasedExponent(Numerator / Denominator) == 0;
  if (biasedExponent(1 / Denominator) == 0)
    return IsQuotientTiny ? ScaleOnly(Denominator, -Scale)
                          : Flagged<T>{std::ldexp(Value, -Scale), false};
  if (IsQuotientTiny)
    return ScaleOnly(Numerator, Scale);
  if (biasedExponent(Numerator) <= TinyNumerator)
    return {std::ldexp(Value, Scale), false};
  return {Value, false};
}

/// A * B + Quotient, scaled back if \p IsScaled, and rounded once.
template <typename T> T finishDivision(T A, T B, T Quotient, bool IsScaled) {
  constexpr int Scale = DivisionScale<T>;
  T Sum = std::fma(A, B, Quotient);
  if (!IsScaled)
    return Sum;
  if (std::abs(Quotient) >= 1)
    return std::ldexp(Sum, Scale);

  // Scaling into the denormals rounds a second time. That goes wrong only if
  // the first rounding produced a tie, which its error then breaks.
  constexpr T Step = std::numeric_limits<T>::denorm_min();
  T Result = std::ldexp(Sum, -Scale);
  T Lost = Sum - std::ldexp(Result, Scale);
  T Error = std::fma(A, B, Quotient - Sum);
  if (std::abs(Lost) == std::ldexp(Step, Scale - 1) && Error != 0 &&
      isNegative(Error) == isNegative(Lost))
    Result += std::copysign(Step, Lost);
  return Result;
}

template <typename T> T fixUpDivision(T Quotient, T Denominator, T Numerator) {
  Wide<T> N = Numerator, D = Denominator;
  if (!std::isfinite(N) || !std::isfinite(D) || N == 0 || D == 0)
    return T(N / D);
  // With such operands, Newton's method gives a NaN only by overflowing.
  Bits<T> Magnitude =
      isNan(Quotient) ? FloatFormat<T>::Infinity : magnitudeBits(Quotient);
  bool IsNegative = isNegative(Numerator) != isNegative(Denominator);
  return fromBits<T>(Magnitude | (IsNegative ? FloatFormat<T>::Sign : 0));
}

} // namespace amdgpusim

#endif // SIMULATOR_ISA_DIVISION_H

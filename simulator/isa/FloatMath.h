//===- FloatMath.h - Floating point as the GPU has it -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_ISA_FLOATMATH_H
#define SIMULATOR_ISA_FLOATMATH_H

#include "isa/Values.h"

#include <cmath>
#include <limits>

namespace amdgpusim {

/// The type in which T's arithmetic is done.
template <typename T> using Wide = std::conditional_t<sizeof(T) == 2, F32, T>;
template <typename T> Wide<T> widen(T Value) { return Value; }

template <typename T> struct FloatFormat {
  static constexpr unsigned FractionBits = sizeof(T) == 2   ? 10
                                           : sizeof(T) == 4 ? 23
                                                            : 52;
  static constexpr Bits<T> Sign = Bits<T>(1) << (BitWidth<T> - 1);
  static constexpr Bits<T> SmallestNormal = Bits<T>(1) << FractionBits;
  static constexpr Bits<T> Infinity = Sign - SmallestNormal;
  static constexpr Bits<T> QuietBit = SmallestNormal / 2;
};

template <typename T> Bits<T> magnitudeBits(T Value) {
  return toBits(Value) & (FloatFormat<T>::Sign - 1);
}
template <typename T> bool isNegative(T Value) {
  return toBits(Value) & FloatFormat<T>::Sign;
}
template <typename T> int biasedExponent(T Value) {
  return magnitudeBits(Value) >> FloatFormat<T>::FractionBits;
}
template <typename T> bool isNan(T Value) {
  return magnitudeBits(Value) > FloatFormat<T>::Infinity;
}
template <typename T> bool isSignaling(T Value) {
  return isNan(Value) && !(toBits(Value) & FloatFormat<T>::QuietBit);
}
template <typename T> T quieted(T Nan) {
  return fromBits<T>(toBits(Nan) | FloatFormat<T>::QuietBit);
}

/// Zero, with its sign, in place of a denormal.
template <typename T> T flushed(T Value) {
  if (biasedExponent(Value) == 0)
    return fromBits<T>(toBits(Value) & FloatFormat<T>::Sign);
  return Value;
}

/// What a minimum or maximum makes of one NaN beside a number.
enum class Nans {
  /// IEEE 754-2008's minNum.
  IgnoredIfQuiet,
  /// IEEE 754-2019's minimumNumber.
  Ignored,
  /// IEEE 754-2019's minimum.
  Propagated
};

/// The lesser or greater of two, with -0 below +0.
template <Nans Rule, bool IsMax, typename T> T pick(T A, T B) {
  if (Rule != Nans::Ignored && (isSignaling(A) || isSignaling(B)))
    return quieted(isSignaling(A) ? A : B);
  if (isNan(A) && isNan(B))
    return quieted(A);
  if (isNan(A) || isNan(B))
    return isNan(A) == (Rule == Nans::Propagated) ? A : B;
  bool IsLess = A == B ? isNegative(A) : A < B;
  return IsLess != IsMax ? A : B;
}
template <typename T> T minNumber(T A, T B) {
  return pick<Nans::IgnoredIfQuiet, false>(A, B);
}
template <typename T> T maxNumber(T A, T B) {
  return pick<Nans::IgnoredIfQuiet, true>(A, B);
}

/// A bfloat16 is the upper half of a float.
inline F32 fromBfloat(U16 Value) { return fromBits<F32>(U32(Value) << 16); }
/// Rounds to the nearest, and ties to even.
inline U16 toBfloat(F32 Value) {
  if (isNan(Value))
    return toBits(quieted(Value)) >> 16;
  return (toBits(Value) + 0x7fff + (toBits(Value) >> 16 & 1)) >> 16;
}

template <typename T> T fusedMultiplyAdd(T A, T B, T C) {
  if constexpr (sizeof(T) == 2)
    return T(std::fma(F64(A), F64(B), F64(C)));
  else
    return std::fma(A, B, C);
}

/// Truncates and saturates; NaN becomes zero.
template <typename Int, typename T> Int toInteger(T Value) {
  using Limits = std::numeric_limits<Int>;
  F64 Number = Value;
  if (Number >= F64(Limits::max()))
    return Limits::max();
  if (Number > F64(Limits::min()))
    return Int(Number);
  return std::isnan(Number) ? 0 : Limits::min();
}

} // namespace amdgpusim

#endif // SIMULATOR_ISA_FLOATMATH_H

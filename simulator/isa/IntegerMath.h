//===- IntegerMath.h - Helpers for scalar and vector units ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_ISA_INTEGERMATH_H
#define SIMULATOR_ISA_INTEGERMATH_H

#include "isa/Values.h"

#include <algorithm>
#include <limits>

namespace amdgpusim {

/// Shifts use only as many bits of the amount as can matter.
template <typename T> T shiftLeft(T Value, U32 Amount) {
  return Bits<T>(Value) << (Amount % BitWidth<T>);
}
template <typename T> T shiftRight(T Value, U32 Amount) {
  return Value >> (Amount % BitWidth<T>);
}

/// Extends the field by its sign if T is signed.
template <typename T> T extractField(T Value, U32 Offset, U32 Width) {
  T Shifted = shiftRight(Value, Offset);
  if (Width >= BitWidth<T>)
    return Shifted;
  U32 Unused = BitWidth<T> - Width;
  return Width ? shiftRight(shiftLeft(Shifted, Unused), Unused) : 0;
}

template <typename T> T fieldMask(U32 Width, U32 Offset) {
  return shiftLeft<T>(shiftLeft<T>(1, Width) - 1, Offset);
}

/// The searches for a bit give -1 if there is none.
template <typename T> I32 findLowestOne(T Value) {
  return Value ? llvm::countr_zero(Value) : -1;
}
template <typename T> I32 findHighestOne(T Value) {
  return Value ? llvm::countl_zero(Value) : -1;
}
template <typename T> I32 findHighestNonSign(T Value) {
  return findHighestOne(Bits<T>(Value < 0 ? ~Value : Value));
}

inline Flagged<U32> addWithCarry(U32 A, U32 B, bool Carry) {
  U32 Partial = A + B, Sum = Partial + Carry;
  return {Sum, bool(U32(Partial < A) | U32(Sum < Partial))};
}
inline Flagged<U32> subtractWithBorrow(U32 A, U32 B, bool Borrow) {
  U32 Partial = A - B;
  return {Partial - Borrow, bool(U32(A < B) | U32(Partial < U32(Borrow)))};
}

inline U32 multiplyHigh(U32 A, U32 B) { return U64(A) * B >> 32; }
inline I32 multiplyHigh(I32 A, I32 B) { return I64(A) * B >> 32; }

template <typename T> T saturate(I64 Value) {
  return std::clamp<I64>(Value, std::numeric_limits<T>::min(),
                         std::numeric_limits<T>::max());
}

} // namespace amdgpusim

#endif // SIMULATOR_ISA_INTEGERMATH_H

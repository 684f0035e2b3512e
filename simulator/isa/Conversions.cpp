//===- Conversions.cpp - Vector conversions and packing -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "isa/FloatMath.h"
#include "isa/IntegerMath.h"
#include "isa/VectorOp.h"

using namespace llvm;

namespace amdgpusim {

template <typename To, typename From>
static void addConversion(SemanticsTable &Table) {
  addVectorOp(Table, typed<From>(typed<To>("v_cvt")), [](From A) {
    if constexpr (IsFloat<From> && !IsFloat<To>)
      return toInteger<To>(A);
    else
      return To(A);
  });
}

template <typename A, typename B>
static void addBothWays(SemanticsTable &Table) {
  addConversion<A, B>(Table);
  addConversion<B, A>(Table);
}

template <typename T> static U32 pack(T Low, T High) {
  return toBits(Low) | U32(toBits(High)) << 16;
}

/// Two bytes, each of which saturates as T does.
template <typename T> static U16 packBytes(I32 Low, I32 High) {
  return uint8_t(saturate<T>(Low)) | uint8_t(saturate<T>(High)) << 8;
}

static F16 toHalfTowardZero(F32 Value) {
  F16 Nearest = F16(Value);
  bool RoundedAway = std::abs(widen(Nearest)) > std::abs(Value);
  return fromBits<F16>(toBits(Nearest) - RoundedAway);
}

void addConversions(SemanticsTable &Table) {
  addBothWays<F16, F32>(Table);
  addBothWays<F32, F64>(Table);
  addBothWays<F16, I16>(Table);
  addBothWays<F16, U16>(Table);
  addBothWays<F32, I32>(Table);
  addBothWays<F32, U32>(Table);
  addBothWays<F64, I32>(Table);
  addBothWays<F64, U32>(Table);
  addConversion<I32, I16>(Table);
  addConversion<U32, U16>(Table);

  auto Add = [&](StringRef Mnemonics, auto Compute) {
    addVectorOp(Table, Mnemonics, Compute);
  };
  Add("v_cvt_f32_ubyte0", [](U32 A) { return F32(A & 0xff); });
  Add("v_cvt_f32_ubyte1", [](U32 A) { return F32(A >> 8 & 0xff); });
  Add("v_cvt_f32_ubyte2", [](U32 A) { return F32(A >> 16 & 0xff); });
  Add("v_cvt_f32_ubyte3", [](U32 A) { return F32(A >> 24); });
  Add("v_cvt_flr_i32_f32 v_cvt_floor_i32_f32",
      [](F32 A) { return toInteger<I32>(std::floor(A)); });
  Add("v_cvt_rpi_i32_f32 v_cvt_nearest_i32_f32",
      [](F32 A) { return toInteger<I32>(std::floor(A + 0.5F)); });

  Add("v_pack_b32_f16", [](F16 A, F16 B) { return pack(A, B); });
  Add("v_cvt_pkrtz_f16_f32 v_cvt_pk_rtz_f16_f32", [](F32 A, F32 B) {
    return pack(toHalfTowardZero(A), toHalfTowardZero(B));
  });
  Add("v_cvt_f32_bf16", [](U16 A) { return fromBfloat(A); });
  Add("v_cvt_pk_bf16_f32",
      [](F32 A, F32 B) { return pack(toBfloat(A), toBfloat(B)); });
  Add("v_cvt_pk_i16_f32",
      [](F32 A, F32 B) { return pack(toInteger<I16>(A), toInteger<I16>(B)); });
  Add("v_cvt_pk_u16_f32",
      [](F32 A, F32 B) { return pack(toInteger<U16>(A), toInteger<U16>(B)); });
  Add("v_sat_pk_u8_i16",
      [](I32 A) { return packBytes<uint8_t>(I16(A), A >> 16); });
  Add("v_ashr_pk_i8_i32", [](I32 A, I32 B, U32 N) {
    return packBytes<int8_t>(shiftRight(A, N), shiftRight(B, N));
  });
  Add("v_ashr_pk_u8_i32", [](I32 A, I32 B, U32 N) {
    return packBytes<uint8_t>(shiftRight(A, N), shiftRight(B, N));
  });
  Add("v_cvt_pk_i16_i32",
      [](I32 A, I32 B) { return pack(saturate<I16>(A), saturate<I16>(B)); });
  Add("v_cvt_pk_u16_u32",
      [](U32 A, U32 B) { return pack(saturate<U16>(A), saturate<U16>(B)); });
}

} // namespace amdgpusim

//===- Values.h - The types that registers hold -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_ISA_VALUES_H
#define SIMULATOR_ISA_VALUES_H

#include "llvm/ADT/bit.h"

#include <cstdint>
#include <string>
#include <type_traits>

namespace amdgpusim {

using U16 = uint16_t;
using I16 = int16_t;
using U32 = uint32_t;
using I32 = int32_t;
using U64 = uint64_t;
using I64 = int64_t;
using F16 = _Float16;
using F32 = float;
using F64 = double;

/// A result together with a carry, or with the new value of SCC.
template <typename T> struct Flagged {
  T Value;
  bool Flag;
};

/// As a last parameter: the lane's number, which takes no operand.
enum class LaneId : U32 {};

template <typename T>
constexpr bool IsFloat = std::is_floating_point_v<T> || std::is_same_v<T, F16>;

template <typename T> constexpr unsigned BitWidth = sizeof(T) * 8;

/// The unsigned type of the same size.
template <typename T>
using Bits = std::conditional_t<sizeof(T) == 2, U16,
                                std::conditional_t<sizeof(T) == 4, U32, U64>>;

template <typename T> Bits<T> toBits(T Value) {
  return llvm::bit_cast<Bits<T>>(Value);
}
template <typename T> T fromBits(U64 Value) {
  return llvm::bit_cast<T>(Bits<T>(Value));
}

/// \p Stem followed by the name that mnemonics give to T, such as "f32".
template <typename T> std::string typed(const std::string &Stem) {
  char Letter = IsFloat<T> ? 'f' : std::is_signed_v<T> ? 'i' : 'u';
  return Stem + '_' + Letter + std::to_string(BitWidth<T>);
}

/// \p Stem followed by "b32" or the like.
template <typename T> std::string untyped(const std::string &Stem) {
  return Stem + "_b" + std::to_string(BitWidth<T>);
}

} // namespace amdgpusim

#endif // SIMULATOR_ISA_VALUES_H

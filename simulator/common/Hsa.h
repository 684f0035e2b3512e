//===- Hsa.h - The HSA API's declarations -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The library is built with hidden visibility. This exports what the HSA
// headers declare, and nothing else.
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_COMMON_HSA_H
#define SIMULATOR_COMMON_HSA_H

#pragma GCC visibility push(default)
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#pragma GCC visibility pop

#include <cstring>
#include <type_traits>

namespace amdgpusim {

/// An enumeration's value, even one that these headers are too old to name.
template <typename Enum> uint32_t rawValue(const Enum &Value) {
  static_assert(sizeof(Enum) == sizeof(uint32_t));
  uint32_t Raw = 0;
  std::memcpy(&Raw, &Value, sizeof(Raw));
  return Raw;
}

/// Answers a query. T, the type that HSA gives the attribute, is never deduced.
template <typename T>
hsa_status_t answer(void *Out, const std::remove_cv_t<T> &Value) {
  if (!Out)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  std::memcpy(Out, static_cast<const void *>(&Value), sizeof(Value));
  return HSA_STATUS_SUCCESS;
}

} // namespace amdgpusim

#endif // SIMULATOR_COMMON_HSA_H

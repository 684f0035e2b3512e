//===- Producer.h - Which LLVM wrote some bitcode ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_DRIVER_PRODUCER_H
#define OMPTARGET_ASAN_DRIVER_PRODUCER_H

#include "llvm/Bitcode/BitcodeReader.h"

namespace omptarget_asan {

/// The major version of the LLVM that wrote \p Bitcode, if it says.
inline std::optional<unsigned> producerOf(llvm::MemoryBufferRef Bitcode) {
  std::string Producer =
      llvm::expectedToOptional(llvm::getBitcodeProducerString(Bitcode))
          .value_or("");
  llvm::StringRef Version = Producer;
  unsigned Major;
  if (!Version.consume_front("LLVM") || Version.consumeInteger(10, Major))
    return std::nullopt;
  return Major;
}

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_DRIVER_PRODUCER_H

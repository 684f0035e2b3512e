//===- Disassembler.h - Machine code to assembly text -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The text is the only public form of an AMDGPU instruction that names its
// operands and modifiers, and it is the same for all encodings of an operation.
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_DECODE_DISASSEMBLER_H
#define SIMULATOR_DECODE_DISASSEMBLER_H

#include "common/Architecture.h"

#include "llvm/ADT/ArrayRef.h"

#include <memory>
#include <string>

namespace amdgpusim {

/// LLVM's subtarget features for the code that \p Arch runs here.
std::string featuresOf(const Architecture &Arch);

/// Not thread-safe.
class Disassembler {
public:
  struct Result {
    std::string Text;
    /// Zero if the bytes are no instruction.
    unsigned Size;
  };

  explicit Disassembler(const Architecture &Arch);

  /// The instruction that \p Bytes starts with.
  Result decode(llvm::ArrayRef<uint8_t> Bytes) const;

private:
  std::unique_ptr<void, void (*)(void *)> Context;
};

} // namespace amdgpusim

#endif // SIMULATOR_DECODE_DISASSEMBLER_H

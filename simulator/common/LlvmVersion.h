//===- LlvmVersion.h - What depends on LLVM's version -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_COMMON_LLVMVERSION_H
#define SIMULATOR_COMMON_LLVMVERSION_H

#include "common/Architecture.h"

#include "llvm/Config/llvm-config.h"

namespace amdgpusim {

constexpr unsigned LlvmVersion = LLVM_VERSION_MAJOR;

/// Whether the disassembler can name the halves of a VGPR in all instructions.
constexpr bool DecodesRegisterHalves = LlvmVersion >= 22;

constexpr bool canDecode(Family Kind) {
  return Kind != Family::Cdna4 || LlvmVersion >= 22;
}

} // namespace amdgpusim

#endif // SIMULATOR_COMMON_LLVMVERSION_H

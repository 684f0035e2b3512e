//===- Messages.h - What the simulator tells the user -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_COMMON_MESSAGES_H
#define SIMULATOR_COMMON_MESSAGES_H

#include "llvm/ADT/Twine.h"

namespace amdgpusim {

/// These write "amdgpu-sim: error: ..." or the like to standard error.
void printError(const llvm::Twine &Message);
void printNote(const llvm::Twine &Message);
[[noreturn]] void stop(const llvm::Twine &Message);

} // namespace amdgpusim

#endif // SIMULATOR_COMMON_MESSAGES_H

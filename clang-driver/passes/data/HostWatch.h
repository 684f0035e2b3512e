//===- HostWatch.h - Calls of the plugin from host code ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_DATA_HOSTWATCH_H
#define OMPTARGET_ASAN_PASSES_DATA_HOSTWATCH_H

#include "llvm/IR/IRBuilder.h"

namespace omptarget_asan::data {

/// A file's way to the plugin. See HostData.h.
class HostWatch {
public:
  /// Adds the file's WatchTable, and a constructor that passes it to the
  /// callback \p AttachName.
  HostWatch(llvm::Module &M, llvm::StringRef AttachName);

  /// Emits whether the plugin is there and wants to be called.
  llvm::Value *createIsAttached(llvm::IRBuilderBase &B) const;
  /// Emits whether any of these bytes may have one of the Watch \p Bits.
  llvm::Value *createIsWatched(llvm::IRBuilderBase &B, llvm::Value *Pointer,
                               llvm::Value *Size, llvm::Align Alignment,
                               uint8_t Bits) const;

  /// Moves \p B into a new block that runs if \p Condition holds.
  static void enterIf(llvm::IRBuilderBase &B, llvm::Value *Condition);
  static llvm::Value *createHookCall(llvm::IRBuilderBase &B,
                                     llvm::StringRef Name, llvm::Type *Result,
                                     llvm::ArrayRef<llvm::Value *> Args);

private:
  llvm::Value *loadField(llvm::IRBuilderBase &B, size_t Offset) const;

  llvm::GlobalVariable *Table;
};

/// Whether the plugin is told of all that \p F writes.
bool isWatched(const llvm::Function &F);

} // namespace omptarget_asan::data

#endif // OMPTARGET_ASAN_PASSES_DATA_HOSTWATCH_H

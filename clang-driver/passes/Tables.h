//===- Tables.h - Constants for the hooks and the host ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_TABLES_H
#define OMPTARGET_ASAN_PASSES_TABLES_H

#include "llvm/IR/GlobalVariable.h"

namespace omptarget_asan {

/// Adds a constant that only this image refers to.
llvm::GlobalVariable *createTable(llvm::Module &M, llvm::Constant *Contents,
                                  const llvm::Twine &Name);
/// Adds a constant that the plugin looks up by its name.
void exportTable(llvm::Module &M, llvm::Constant *Contents,
                 const llvm::Twine &Name);

/// The address, as an integer, of the abi::Variable for \p Object.
llvm::Constant *getVariableRecord(llvm::Module &M, llvm::Value &Object);

/// A variable at its place in an abi::Layout.
struct PlacedVariable {
  llvm::Value *Object;
  uint64_t Offset;
  uint64_t Size;
};
llvm::Constant *getLayout(llvm::Module &M, llvm::ArrayRef<PlacedVariable> Slots,
                          uint64_t Size);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PASSES_TABLES_H

//===- Marks.h - What a compiled file tells the link ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Users keep object files, so every later release must go on reading these
// marks, and those of Labels.h, as they are written today.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_MARKS_H
#define OMPTARGET_ASAN_PASSES_MARKS_H

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace omptarget_asan {

/// A flag of a linked module in which the program itself never calls malloc.
constexpr llvm::StringLiteral NoMallocFlag = "omptarget-asan-no-malloc";

/// When files disagree, the later one here wins.
enum class LDSMode { Auto, InPlace, Global };

/// Marks \p M as checked, with the options of the command line.
void markChecked(llvm::Module &M);
bool isChecked(const llvm::Module &M);

/// Whether \p F gets our checks. Only this mark tells: LLVM's sanitize_address
/// is put on and taken off as LLVM's own passes need it.
bool isInstrumented(const llvm::Function &F);
void markInstrumented(llvm::Function &F);

/// Emits an error if a later release marked \p M in a way that we do not know.
void verifyMarks(llvm::Module &M);

/// The mode of the command line if it has one, else that of the files.
LDSMode ldsModeOf(const llvm::Module &M);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PASSES_MARKS_H

//===- FortranPasses.h - What Flang leaves to us ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Flang has no sanitizers, names few of its values, and tells libomptarget
// little. These passes make its code look like Clang's to all the others.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_FORTRAN_FORTRANPASSES_H
#define OMPTARGET_ASAN_PASSES_FORTRAN_FORTRANPASSES_H

#include "Passes.h"

namespace omptarget_asan::fortran {

/// Whether we run in Flang; and whether that file is to have checks.
bool isFrontEnd();
bool isSanitized();
/// Whether the file is device code without checks.
bool isOnlyRepaired();
/// Whether the user asked for -O0, whatever level Flang has been given.
bool isUnoptimized();

/// Whether \p Name is that of an entry point of Flang's runtime.
bool isRuntimeName(llvm::StringRef Name);

/// Whether \p Ty is that of an abi::Descriptor.
bool isDescriptor(const llvm::Type *Ty);

// When a file is compiled.

/// Asks for checks in each function that no ignorelist names, as Clang would.
struct RequestChecksPass : RequiredPass<RequestChecksPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Tells the device's variables from Flang's temporaries, by their names.
struct NameVariablesPass : RequiredPass<NameVariablesPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Checks the arrays that device code hands to Flang's runtime.
struct CheckRuntimeArraysPass : RequiredPass<CheckRuntimeArraysPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
};

/// Gives libomptarget each directive's place and items as Clang writes them,
/// and the bounds of its arrays.
struct DescribeDirectivesPass : RequiredPass<DescribeDirectivesPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Gives NowaitAttribute to the device's loops that say `nowait`. It must have
/// run on the host's module.
struct MarkNowaitLoopsPass : RequiredPass<MarkNowaitLoopsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

// In the device link.

/// Gives each print statement a line buffer on its thread's stack.
struct BufferOutputPass : RequiredPass<BufferOutputPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Names each statement that needs what the device's Fortran runtime lacks.
struct RefuseUnsupportedPass : RequiredPass<RefuseUnsupportedPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

} // namespace omptarget_asan::fortran

#endif // OMPTARGET_ASAN_PASSES_FORTRAN_FORTRANPASSES_H

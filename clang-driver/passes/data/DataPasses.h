//===- DataPasses.h - The passes of the data checks -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Whether a value is used or only copied is a fact of the source, which the
// optimizer blurs. So a file's compilation begins by marking each use, and by
// giving each new variable a value that stands for "uninitialized". Much later,
// the checks follow each mark back to the loads and variables that it stems
// from.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_DATA_DATAPASSES_H
#define OMPTARGET_ASAN_PASSES_DATA_DATAPASSES_H

#include "Passes.h"

namespace omptarget_asan::data {

/// Whether the file that is being compiled is to have data checks.
bool isRequested();
/// Whether \p M holds code that was compiled with them.
bool hasChecks(const llvm::Module &M);
/// Whether the reads of \p F are checked. All code has its writes followed.
bool checksReads(const llvm::Function &F);

// When a file is compiled.

/// Marks where values from memory are used, and the code as checked.
struct MarkUsesPass : RequiredPass<MarkUsesPass> {
  explicit MarkUsesPass(bool IsOptimized = true) : IsOptimized(IsOptimized) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);

  bool IsOptimized;
};

/// Fills the device's variables, and what malloc returns, as uninitialized.
struct FillVariablesPass : RequiredPass<FillVariablesPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);
};

// Throughout the optimizer.

/// Drops the marks of values that have turned out to be computed.
struct PruneUsesPass : llvm::PassInfoMixin<PruneUsesPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
};

// Once it is done.

/// Moves the variables of unoptimized device code to registers, so that a value
/// is followed through them as at any other level.
struct PromoteVariablesPass : RequiredPass<PromoteVariablesPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);
};

/// Moves each mark to the load whose value is sure to reach it.
struct SettleUsesPass : RequiredPass<SettleUsesPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);
};

/// Decides what each access of device code needs, while its pointer's origin
/// is still plain, and tells the plugin what each kernel reads and writes.
struct PlanDeviceChecksPass : RequiredPass<PlanDeviceChecksPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Inserts those checks.
struct InsertDeviceChecksPass : RequiredPass<InsertDeviceChecksPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Shows the plugin what host code reads, writes and gives to unchecked code.
struct InsertHostChecksPass : RequiredPass<InsertHostChecksPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);
};

} // namespace omptarget_asan::data

#endif // OMPTARGET_ASAN_PASSES_DATA_DATAPASSES_H

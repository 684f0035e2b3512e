//===- RacePasses.h - The passes of the race checks -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A race is a matter of the source. The optimizer assumes that there is none,
// and so forwards, sinks and deletes the very accesses that make one. So each
// access gets a marker when its file is compiled, and each construct that
// orders threads gets one before the runtime is inlined. The markers become
// checks at the end of the link, when it is plain where their pointers come
// from.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_RACES_RACEPASSES_H
#define OMPTARGET_ASAN_PASSES_RACES_RACEPASSES_H

#include "Passes.h"

namespace omptarget_asan::races {

/// Whether the file that is being compiled is to have race checks.
bool isRequested();
/// Whether \p M holds device code that was compiled with them.
bool hasChecks(const llvm::Module &M);

// When a file is compiled.

/// Marks the accesses that another thread may see, and the iterations of loops
/// that all teams share.
struct MarkAccessesPass : RequiredPass<MarkAccessesPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);
};

/// Shows the plugin the host's accesses, and its deferred target tasks.
struct InsertHostChecksPass : RequiredPass<InsertHostChecksPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

// Throughout the optimizer.

/// Drops the markers of what has turned out to be private or constant.
struct PruneMarkersPass : llvm::PassInfoMixin<PruneMarkersPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
};

// At the link.

/// Marks what orders threads, also in files that have no race checks.
struct MarkOrderPass : RequiredPass<MarkOrderPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Numbers the sites, tells the plugin what each kernel reads and writes, and
/// gives a kernel a version without the checks that it seldom needs.
struct PlanChecksPass : RequiredPass<PlanChecksPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Turns the markers into checks, and into the code that counts epochs.
struct InsertChecksPass : RequiredPass<InsertChecksPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

} // namespace omptarget_asan::races

#endif // OMPTARGET_ASAN_PASSES_RACES_RACEPASSES_H

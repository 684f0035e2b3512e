//===- StablePasses.h - The passes of the stable hooks ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// HIP, code for a bare amdgcn target and code for a caller's runtime are
// checked per file, by LLVM's own AddressSanitizer pass. These passes run
// around it.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_STABLE_STABLEPASSES_H
#define OMPTARGET_ASAN_STABLE_STABLEPASSES_H

#include "AMDGPU.h"
#include "Passes.h"

namespace omptarget_asan {

/// Whether this compilation is checked that way, and not at the link.
bool checksPerFile();
/// Whether some file of \p M was.
bool isCheckedPerFile(const llvm::Module &M);

bool isStableHook(const llvm::Function &F);
/// Whether \p F is a stable hook that is called and not defined.
bool isMissingHook(const llvm::Function &F);

// When a file is compiled.

/// Tells LLVM's pass what to check in a file of LLVM IR.
struct PrepareIRInputPass : RequiredPass<PrepareIRInputPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Keeps LLVM's pass from checking loads of the dispatch packet and of the
/// kernel's arguments, which no runtime knows of.
struct ExemptDispatchLoadsPass : RequiredPass<ExemptDispatchLoadsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

/// Follows LLVM's pass: marks the module, and links in the runtime, which is
/// therefore never checked itself.
struct FinishStableChecksPass : RequiredPass<FinishStableChecksPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);
};

/// Works out anew which implicit inputs, such as the hostcall buffer, each
/// function needs with the hooks in place. Also runs at the end of a link.
class InferImplicitInputsPass : public RequiredPass<InferImplicitInputsPass> {
public:
  explicit InferImplicitInputsPass(llvm::PassBuilder &PB)
      : Attributor(amdgpu::TargetPass::attributor(PB)) {}

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);

private:
  amdgpu::TargetPass Attributor;
};

// At the start of the device link.

/// Finds a runtime for the calls of stable hooks that have none yet.
struct ResolveStableHooksPass : RequiredPass<ResolveStableHooksPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_STABLE_STABLEPASSES_H

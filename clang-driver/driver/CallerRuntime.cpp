//===- CallerRuntime.cpp - The hook bitcode that a caller names -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CallerRuntime.h"
#include "clang/Basic/Diagnostic.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace omptarget_asan;

static Expected<std::unique_ptr<Module>> load(StringRef Path,
                                              LLVMContext &Context) {
  ErrorOr<std::unique_ptr<MemoryBuffer>> File = MemoryBuffer::getFile(Path);
  if (!File)
    return errorCodeToError(File.getError());
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parseIR(**File, Problem, Context);
  if (!M)
    return createStringError("not valid LLVM bitcode (" + Problem.getMessage() +
                             ")");
  if (verifyModule(*M))
    return createStringError("not valid LLVM bitcode (it fails verification)");
  Triple Target(M->getTargetTriple());
  if (Target.str().empty())
    return createStringError("it names no target");
  if (!Target.isAMDGCN())
    return createStringError("it was compiled for '" + Target.str() +
                             "', not for 'amdgcn-amd-amdhsa'");
  return M;
}

std::optional<CallerRuntime>
CallerRuntime::read(StringRef Path, clang::DiagnosticsEngine &Diags) {
  LLVMContext Context;
  Expected<std::unique_ptr<Module>> M = load(Path, Context);
  if (!M) {
    Diags.Report(Diags.getCustomDiagID(
        clang::DiagnosticsEngine::Error,
        "cannot use '%0' as the GPU sanitizer runtime: %1"))
        << Path << toString(M.takeError());
    return std::nullopt;
  }
  auto Defines = [&](StringRef Name) {
    const GlobalValue *Hook = (*M)->getNamedValue(Name);
    return Hook && !Hook->isDeclaration();
  };
  return CallerRuntime{Defines("__asan_init"),
                       Defines("__asan_register_globals"),
                       Defines("__asan_unregister_globals")};
}

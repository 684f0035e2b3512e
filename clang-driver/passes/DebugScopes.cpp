//===- DebugScopes.cpp - Scopes for code that has no source ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DebugScopes.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/Function.h"

using namespace llvm;

DILocation *omptarget_asan::createArtificialScope(Function &F,
                                                  const DISubprogram &Model) {
  DIBuilder Builder(*F.getParent(), /*AllowUnresolved=*/false, Model.getUnit());
  DISubprogram *Scope = Builder.createFunction(
      Model.getFile(), F.getName(), F.getName(), Model.getFile(), /*LineNo=*/0,
      Builder.createSubroutineType(Builder.getOrCreateTypeArray({})),
      /*ScopeLine=*/0, DINode::FlagArtificial,
      DISubprogram::SPFlagDefinition | DISubprogram::SPFlagLocalToUnit);
  Builder.finalizeSubprogram(Scope);
  F.setSubprogram(Scope);
  return DILocation::get(F.getContext(), 0, 0, Scope);
}

//===- Calls.cpp - Who calls whom -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Calls.h"
#include "AMDGPU.h"
#include "LLVMVersion.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;

SmallVector<CallInst *> omptarget_asan::directCallsOf(Function *Callee) {
  SmallVector<CallInst *> Calls;
  if (Callee)
    for (Use &U : Callee->uses())
      if (auto *Call = dyn_cast<CallInst>(U.getUser());
          Call && Call->isCallee(&U) && Call->getCalledFunction())
        Calls.push_back(Call);
  return Calls;
}

static FunctionType *withParameter(FunctionType *Old, Type *Last) {
  SmallVector<Type *> Params(Old->params());
  Params.push_back(Last);
  return FunctionType::get(Old->getReturnType(), Params, false);
}

Function &omptarget_asan::appendParameter(Function &F, Type *Ty) {
  Function *New = Function::Create(withParameter(F.getFunctionType(), Ty),
                                   F.getLinkage(), F.getAddressSpace());
  F.getParent()->getFunctionList().insert(F.getIterator(), New);
  New->copyAttributesFrom(&F);
  New->setComdat(F.getComdat());
  New->copyMetadata(&F, 0);
  New->takeName(&F);
  copyDebugInfoFormat(*New, F);
  New->splice(New->begin(), &F);
  for (auto [Old, Arg] : zip_first(F.args(), New->args())) {
    Old.replaceAllUsesWith(&Arg);
    Arg.takeName(&Old);
  }
  F.replaceAllUsesWith(New);
  F.eraseFromParent();
  return *New;
}

CallInst &omptarget_asan::appendArgument(CallInst &Call, Value *Last) {
  SmallVector<Value *> Args(Call.args());
  Args.push_back(Last);
  SmallVector<OperandBundleDef> Bundles;
  Call.getOperandBundlesAsDefs(Bundles);
  CallInst *New = CallInst::Create(
      withParameter(Call.getFunctionType(), Last->getType()),
      Call.getCalledOperand(), Args, Bundles, "", Call.getIterator());
  New->setCallingConv(Call.getCallingConv());
  New->setAttributes(Call.getAttributes());
  New->copyMetadata(Call);
  New->takeName(&Call);
  Call.replaceAllUsesWith(New);
  Call.eraseFromParent();
  return *New;
}

bool omptarget_asan::hasIndirectCall(const Module &M) {
  return any_of(M, [](const Function &F) {
    return any_of(instructions(F), [](const Instruction &I) {
      return isa<CallBase>(I) && cast<CallBase>(I).isIndirectCall();
    });
  });
}

SmallVector<Function *> omptarget_asan::findRecursiveFunctions(Module &M) {
  SmallVector<Function *> Recursive;
  CallGraph Graph(M);
  for (auto Component = scc_begin(&Graph); !Component.isAtEnd(); ++Component)
    if (Component.hasCycle())
      for (CallGraphNode *Node : *Component)
        if (Function *F = Node->getFunction())
          Recursive.push_back(F);
  return Recursive;
}

SmallPtrSet<const Function *, 16>
omptarget_asan::findReachableFunctions(const CallGraph &Graph,
                                       const Function &Root) {
  SmallSetVector<const Function *, 16> Reached;
  Reached.insert(&Root);
  bool SawIndirectCall = false;
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    for (const CallGraphNode::CallRecord &Edge : *Graph[Reached[Next]]) {
      // The graph takes a call of an alias, or of another type, for indirect.
      const auto *Call = Edge.first ? cast<CallBase>(*Edge.first) : nullptr;
      if (!Call || Call->isInlineAsm())
        continue;
      if (const auto *Callee = dyn_cast<Function>(
              Call->getCalledOperand()->stripPointerCastsAndAliases()))
        Reached.insert(Callee);
      else if (!std::exchange(SawIndirectCall, true))
        for (const Function &Target : Graph.getModule())
          if (!amdgpu::isKernel(Target) && Target.hasAddressTaken())
            Reached.insert(&Target);
    }
  }
  return {Reached.begin(), Reached.end()};
}

void omptarget_asan::visitRoots(
    const Value &Pointer, const SmallPtrSetImpl<const Function *> &Callers,
    function_ref<bool(const Value &)> Visit) {
  SmallSetVector<const Value *, 4> Roots;
  auto AddRootsOf = [&](const Value *Derived) {
    SmallVector<const Value *, 2> Objects;
    getUnderlyingObjects(Derived, Objects, nullptr, /*MaxLookup=*/0);
    Roots.insert(Objects.begin(), Objects.end());
  };
  AddRootsOf(&Pointer);
  for (size_t Next = 0; Next < Roots.size(); ++Next) {
    if (!Visit(*Roots[Next]))
      continue;
    const auto *Parameter = cast<Argument>(Roots[Next]);
    for (const User *U : Parameter->getParent()->users())
      if (const auto *Site = dyn_cast<CallBase>(U);
          Site && Callers.contains(Site->getCaller()))
        AddRootsOf(Site->getArgOperand(Parameter->getArgNo()));
  }
}

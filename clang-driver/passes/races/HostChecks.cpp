//===- HostChecks.cpp - Race checks in host code --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Accesses.h"
#include "Idioms.h"
#include "LLVMVersion.h"
#include "RacePasses.h"
#include "data/HostWatch.h"
#include "omptarget-asan/HostData.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::races;
using namespace abi::races;
using data::HostWatch;

/// Whether \p Call makes a deferred target task.
static bool defersTarget(const CallInst &Call) {
  constexpr unsigned TaskOperand = 2;
  StringRef Name = Call.getCalledOperand()->getName();
  if (Name.starts_with("omp_target_") && Name.ends_with("_async"))
    return true;
  if (Name != "__kmpc_omp_task" && Name != "__kmpc_omp_task_with_deps")
    return false;
  SmallVector<const Value *, 2> Tasks;
  getUnderlyingObjects(Call.getArgOperand(TaskOperand), Tasks);
  return all_of(Tasks, [](const Value *Task) {
    return isa<Instruction>(Task) &&
           callsRuntime(*cast<Instruction>(Task),
                        "__kmpc_omp_target_task_alloc");
  });
}

static bool freesBlock(const CallInst &Call) {
  StringRef Name = Call.getCalledOperand()->getName();
  return !Call.arg_empty() && Call.getArgOperand(0)->getType()->isPointerTy() &&
         (Name == "free" || Name == "realloc" || Name.starts_with("_ZdlPv") ||
          Name.starts_with("_ZdaPv"));
}

static void checkAccesses(Function &F, const HostWatch &Watch) {
  // No directive can map a variable whose address is not taken.
  DenseMap<const Value *, bool> IsLocal;
  SmallVector<Access> Accesses = collectAccesses(F);
  erase_if(Accesses, [&](const Access &A) {
    const Value *Root = getUnderlyingObject(*A.Pointer, /*MaxLookup=*/0);
    auto [Entry, IsNew] = IsLocal.try_emplace(Root);
    if (IsNew)
      Entry->second = isa<AllocaInst>(Root) && !mayBeCaptured(Root);
    return Entry->second || A.Kind == Access::Call || A.isExempt() ||
           A.Pointer->get()->getType()->getPointerAddressSpace();
  });
  for (const Access &A : Accesses) {
    IRBuilder<> B(&A.instruction());
    B.SetCurrentDebugLocation(A.location());
    HostWatch::enterIf(
        B, Watch.createIsWatched(B, *A.Pointer, A.Size, A.Alignment,
                                 A.writes() ? abi::host_data::WatchWrites
                                            : abi::host_data::WatchReads));
    HostWatch::createHookCall(B, callback::Access, B.getVoidTy(),
                              {*A.Pointer, B.CreateZExt(A.Size, B.getInt64Ty()),
                               B.getInt32((A.writes() ? Write : Read) |
                                          (A.isAtomic() ? AtomicRead : 0))});
  }
}

static void checkCalls(Function &F, const HostWatch &Watch) {
  SmallVector<CallInst *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I);
        Call && (defersTarget(*Call) || freesBlock(*Call)))
      Calls.push_back(Call);
  for (CallInst *Call : Calls) {
    auto Notify = [&](Instruction *Before, StringRef Name,
                      ArrayRef<Value *> Args) {
      IRBuilder<> B(Before);
      B.SetCurrentDebugLocation(Call->getDebugLoc());
      HostWatch::enterIf(B, Watch.createIsAttached(B));
      HostWatch::createHookCall(B, Name, B.getVoidTy(), Args);
    };
    if (freesBlock(*Call)) {
      Notify(Call, callback::Free, Call->getArgOperand(0));
    } else {
      Notify(Call, callback::Defer, {});
      Notify(Call->getNextNode(), callback::Await, {});
    }
  }
}

PreservedAnalyses races::InsertHostChecksPass::run(Module &M,
                                                   ModuleAnalysisManager &) {
  if (M.getFunction(callback::Attach))
    return PreservedAnalyses::all();
  SmallVector<Function *> Functions;
  copy_if(make_pointer_range(M), std::back_inserter(Functions),
          [](Function *F) { return data::isWatched(*F); });
  HostWatch Watch(M, callback::Attach);
  for (Function *F : Functions) {
    if (F->hasFnAttribute(Attribute::SanitizeAddress))
      checkAccesses(*F, Watch);
    checkCalls(*F, Watch);
  }
  return PreservedAnalyses::none();
}

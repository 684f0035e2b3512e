//===- FillLDS.cpp - Fills LDS variables when a kernel starts -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A variable that a team shares was filled by one thread, or after openmp-opt
// by all of them and without a barrier. Here they share the work instead.
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "Calls.h"
#include "DataPasses.h"
#include "DevicePlan.h"
#include "Labels.h"
#include "Markers.h"
#include "Tables.h"
#include "Variables.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::data;

using VariableMap = MapVector<GlobalVariable *, Constant *>;

static VariableMap takeVariables(Module &M) {
  VariableMap Variables;
  for (GlobalVariable &Global : M.globals())
    if (Global.getAddressSpace() == amdgpu::LDS &&
        Global.isExternallyInitialized() && sizeOfVariable(Global).value_or(0))
      Variables[&Global] = getVariableRecord(M, Global);

  for (Function &F : M) {
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      auto *Set = dyn_cast<MemSetInst>(&I);
      std::optional<Unwritten> Fill =
          Set ? Unwritten::match(Set->getValue()) : std::nullopt;
      auto *Global =
          Fill ? dyn_cast<GlobalVariable>(getUnderlyingObject(Set->getDest()))
               : nullptr;
      if (Global && Global->getAddressSpace() == amdgpu::LDS &&
          isa<Constant>(Fill->variable())) {
        Variables[Global] = cast<Constant>(Fill->variable());
        Set->eraseFromParent();
      }
    }
  }
  return Variables;
}

static bool isUsedIn(const Value &V,
                     const SmallPtrSetImpl<const Function *> &Functions) {
  return any_of(V.users(), [&](const User *U) {
    const auto *I = dyn_cast<Instruction>(U);
    return I ? Functions.contains(I->getFunction())
             : isa<ConstantExpr, ConstantAggregate>(U) &&
                   isUsedIn(*U, Functions);
  });
}

/// for (At = Thread * Unit; At < Size; At += NumThreads * Unit) store(At);
static void emitFill(Instruction &Before, GlobalVariable &Variable) {
  constexpr uint64_t WidestStore = 16;
  uint64_t Size = sizeOfVariable(Variable).value_or(0);
  uint32_t Unit = MinAlign(Size, WidestStore);
  Variable.setAlignment(
      std::max(Variable.getAlign().valueOrOne(), Align(Unit)));

  IRBuilder<> B(&Before);
  Value *First = B.CreateMul(amdgpu::createThreadNumber(B), B.getInt32(Unit));
  Value *Stride = B.CreateMul(amdgpu::createTeamSize(B), B.getInt32(Unit));
  Instruction *Then = SplitBlockAndInsertIfThen(
      B.CreateICmpULT(First, B.getInt32(Size)), &Before, /*Unreachable=*/false);
  BasicBlock *Loop = Then->getParent();
  B.SetInsertPoint(Then);
  PHINode *At = B.CreatePHI(B.getInt32Ty(), 2);
  B.CreateAlignedStore(getFill(B.getIntNTy(Unit * 8), Variable.getDataLayout()),
                       B.CreatePtrAdd(&Variable, At), Align(Unit))
      ->setNoSanitizeMetadata();
  Value *Next = B.CreateAdd(At, Stride);
  At->addIncoming(First, Loop->getSinglePredecessor());
  At->addIncoming(Next, Loop);
  B.CreateCondBr(B.CreateICmpULT(Next, B.getInt32(Size)), Loop,
                 Before.getParent());
  Then->eraseFromParent();
}

DenseMap<const Value *, Constant *> data::fillLDS(Module &M) {
  VariableMap Variables = takeVariables(M);
  CallGraph Graph(M);
  for (Function &Kernel : M) {
    if (!amdgpu::isKernel(Kernel) || Variables.empty())
      continue;
    SmallPtrSet<const Function *, 16> Reached =
        findReachableFunctions(Graph, Kernel);
    gatherAllocas(Kernel);
    Instruction &Start = *Kernel.front().getFirstNonPHIOrDbgOrAlloca();
    for (GlobalVariable *Variable : make_first_range(Variables))
      if (isUsedIn(*Variable, Reached))
        emitFill(Start, *Variable);
    if (IRBuilder<> B(&Start); !Start.getParent()->isEntryBlock())
      amdgpu::createBarrier(B);
  }
  DenseMap<const Value *, Constant *> Filled;
  Filled.insert(Variables.begin(), Variables.end());
  return Filled;
}

//===- WrapParallelRegions.cpp - Parallel regions in generic mode ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// In a generic-mode kernel, the main thread hands a parallel region to the
// workers as a wrapper function, and the variables that it shares lie in LDS or
// on the heap. Flang 22 makes no wrapper, and leaves the variables on the
// stack. So the region is silently skipped, unless the optimizer turns the
// kernel into an SPMD one, where each thread then has variables of its own.
//
//===----------------------------------------------------------------------===//

#include "DebugScopes.h"
#include "DeviceRuntime.h"
#include "GlobalizeVariables.h"
#include "Passes.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Frontend/OpenMP/OMPDeviceConstants.h"
#include "llvm/IR/ConstantFold.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace omptarget_asan;

/// Emits what the workers call in place of \p Body.
static Function *createWrapper(Function &Body) {
  Module &M = *Body.getParent();
  IRBuilder<> B(M.getContext());
  Function *Wrapper = Function::Create(
      FunctionType::get(B.getVoidTy(), {B.getInt16Ty(), B.getInt32Ty()}, false),
      Function::InternalLinkage, Body.getName() + "_wrapper", M);
  Wrapper->addFnAttrs({M.getContext(), Body.getAttributes().getFnAttrs()});
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Wrapper));
  if (DISubprogram *Model = Body.getSubprogram())
    B.SetCurrentDebugLocation(createArtificialScope(*Wrapper, *Model));

  auto CreateSlot = [&](Value *Initial) {
    Value *Slot = B.CreateAlloca(Initial->getType(), nullptr, ".omp.temporary");
    B.CreateStore(Initial, Slot);
    return B.CreateAddrSpaceCast(Slot, B.getPtrTy());
  };
  SmallVector<Value *, 3> Arguments = {CreateSlot(Wrapper->getArg(1)),
                                       CreateSlot(B.getInt32(0))};
  // Flang gathers all that a region captures behind one pointer.
  if (Body.arg_size() > Arguments.size()) {
    Value *List = CreateSlot(ConstantPointerNull::get(B.getPtrTy()));
    B.CreateCall(M.getOrInsertFunction("__kmpc_get_shared_variables",
                                       B.getVoidTy(), B.getPtrTy()),
                 List);
    Arguments.push_back(
        B.CreateLoad(B.getPtrTy(), B.CreateLoad(B.getPtrTy(), List)));
  }
  B.CreateCall(&Body, Arguments);
  B.CreateRetVoid();
  return Wrapper;
}

/// Returns false for an SPMD kernel. Flang also has a mode in between, in which
/// every thread runs the team's code, with no guard around its effects.
static bool makeGeneric(CallInst &Init) {
  constexpr unsigned ConfigurationField = 0, ModeField = 2;
  auto *Environment =
      cast<GlobalVariable>(Init.getArgOperand(0)->stripPointerCasts());
  Constant *Fields = Environment->getInitializer();
  auto *Mode = cast<ConstantInt>(Fields->getAggregateElement(ConfigurationField)
                                     ->getAggregateElement(ModeField));
  if (!(Mode->getZExtValue() & omp::OMP_TGT_EXEC_MODE_GENERIC))
    return false;
  Constant *Generic =
      ConstantInt::get(Mode->getType(), omp::OMP_TGT_EXEC_MODE_GENERIC);
  Environment->setInitializer(ConstantFoldInsertValueInstruction(
      Fields, Generic, {ConfigurationField, ModeField}));
  Init.getModule()
      ->getNamedGlobal((Init.getFunction()->getName() + "_exec_mode").str())
      ->setInitializer(Generic);
  return true;
}

/// openmp-opt does not look into the body that \p Call hands to the runtime,
/// and would dismiss the workers. So the loop is spelled out.
static void expandDistribute(CallInst &Call) {
  enum { Body = 1, Captures, Count, Chunk };
  IRBuilder<> B(&Call);
  Type *Ty = Call.getArgOperand(Count)->getType();
  auto Ask = [&](StringRef Name) {
    return B.CreateZExt(B.CreateCall(Call.getModule()->getOrInsertFunction(
                            Name, B.getInt32Ty())),
                        Ty);
  };
  Value *Team = Ask("omp_get_team_num"), *Teams = Ask("omp_get_num_teams");
  Value *Size = B.CreateBinaryIntrinsic(
      Intrinsic::umax, Call.getArgOperand(Chunk), ConstantInt::get(Ty, 1));
  BasicBlock *Before = Call.getParent(), *Head = SplitBlock(Before, &Call);
  B.SetInsertPoint(&Call);
  PHINode *Turn = B.CreatePHI(Ty, 2);
  Value *Round = B.CreateMul(B.CreateUDiv(Turn, Size), Teams);
  Value *First = B.CreateMul(B.CreateAdd(Round, Team), Size);
  Value *Iteration = B.CreateAdd(First, B.CreateURem(Turn, Size));
  Instruction *Latch = SplitBlockAndInsertIfThen(
      B.CreateICmpULT(Iteration, Call.getArgOperand(Count)), &Call,
      /*Unreachable=*/false);
  B.SetInsertPoint(Latch);
  B.CreateCall(cast<Function>(Call.getArgOperand(Body)),
               {Iteration, Call.getArgOperand(Captures)});
  Turn->addIncoming(ConstantInt::get(Ty, 0), Before);
  Turn->addIncoming(B.CreateAdd(Turn, ConstantInt::get(Ty, 1)),
                    Latch->getParent());
  Latch->setSuccessor(0, Head);
  Call.eraseFromParent();
}

/// Whether \p F, or what it runs on its own thread, has a parallel region.
static bool forks(Function &F, MapVector<Function *, bool> &Visited) {
  if (auto [Known, IsNew] = Visited.try_emplace(&F); !IsNew)
    return Known->second;
  bool Forks = false;
  for (Instruction &I : instructions(F)) {
    if (callsRuntime(I, ParallelName))
      Forks = true;
    // The runtime is given the body of a `distribute` loop.
    else if (isa<CallBase>(I))
      for (Value *Operand : I.operand_values())
        if (auto *Callee = dyn_cast<Function>(Operand))
          Forks |= forks(*Callee, Visited);
  }
  return Visited[&F] = Forks;
}

PreservedAnalyses WrapParallelRegionsPass::run(Module &M,
                                               ModuleAnalysisManager &) {
  MapVector<Function *, bool> Forking;
  for (Function &F : M)
    if (!F.isDeclaration() && !F.hasLocalLinkage())
      if (CallInst *Init = findTargetInit(F); !Init || makeGeneric(*Init))
        forks(F, Forking);
  Forking.remove_if([](const auto &Entry) { return !Entry.second; });
  if (Forking.empty())
    return PreservedAnalyses::all();

  for_each(M, flattenCaptures);
  for (Function *F : make_first_range(Forking)) {
    globalizeVariables(*F);
    for (Instruction *I : to_vector(make_pointer_range(instructions(F))))
      if (callsRuntime(*I, ParallelName))
        I->setOperand(parallel::WrapperOperand,
                      createWrapper(*cast<Function>(
                          I->getOperand(parallel::BodyOperand))));
      else if (callsRuntime(*I, "__kmpc_distribute_static_loop"))
        expandDistribute(*cast<CallInst>(I));
  }
  return PreservedAnalyses::none();
}

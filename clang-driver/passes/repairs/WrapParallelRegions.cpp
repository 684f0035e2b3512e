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

#include "AMDGPU.h"
#include "DebugScopes.h"
#include "DeviceRuntime.h"
#include "Labels.h"
#include "Passes.h"
#include "Variables.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Frontend/OpenMP/OMPDeviceConstants.h"
#include "llvm/IR/ConstantFold.h"
#include "llvm/IR/Dominators.h"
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

/// The call with which \p F begins, if it is a kernel.
static CallInst *findInit(Function &F) {
  auto Init = find_if(F.front(), [](Instruction &I) {
    return callsRuntime(I, TargetInitName);
  });
  return Init == F.front().end() ? nullptr : cast<CallInst>(&*Init);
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

/// Where the code of \p F's main thread begins. A kernel's preamble moves
/// there.
static BasicBlock::iterator isolateMainThread(Function &F) {
  gatherAllocas(F);
  BasicBlock::iterator First = F.front().getFirstNonPHIOrDbgOrAlloca();
  CallInst *Init = findInit(F);
  if (!Init)
    return First;
  BasicBlock *Main = F.front().getTerminator()->getSuccessor(0);
  Main->splice(Main->begin(), &F.front(), First, Init->getIterator());
  return Main->begin();
}

static void replaceWithFlatPointer(Instruction &Old, Value &New) {
  for (Use &U : make_early_inc_range(Old.uses())) {
    auto *User = cast<Instruction>(U.getUser());
    if (User->isLifetimeStartOrEnd()) {
      User->eraseFromParent();
    } else if (isa<AddrSpaceCastInst>(User)) {
      User->replaceAllUsesWith(&New);
      User->eraseFromParent();
    } else if (isa<GetElementPtrInst>(User)) {
      Instruction *Element = User->clone();
      Element->setOperand(0, &New);
      Element->mutateType(New.getType());
      replaceWithFlatPointer(*User, *IRBuilder<>(User).Insert(Element));
    } else {
      U.set(&New);
    }
  }
  Old.eraseFromParent();
}

static bool isPrivatePointer(const Type *Ty) {
  return Ty->isPointerTy() && Ty->getPointerAddressSpace() == amdgpu::Private;
}

/// \p Ty with flat pointers for its private ones.
static Type *flatten(Type *Ty) {
  if (isPrivatePointer(Ty))
    return PointerType::get(Ty->getContext(), amdgpu::Flat);
  auto *Record = dyn_cast<StructType>(Ty);
  if (!Record || !Record->isLiteral())
    return Ty;
  return StructType::get(Ty->getContext(),
                         to_vector(map_range(Record->elements(), flatten)),
                         Record->isPacked());
}

/// Flang hands some variables to an outlined function by their private address.
static void flattenCaptures(Function &F) {
  SmallVector<LoadInst *> Loads;
  for (Instruction &I : instructions(F)) {
    if (auto *Alloca = dyn_cast<AllocaInst>(&I))
      Alloca->setAllocatedType(flatten(Alloca->getAllocatedType()));
    if (auto *GEP = dyn_cast<GetElementPtrInst>(&I)) {
      GEP->setSourceElementType(flatten(GEP->getSourceElementType()));
      GEP->setResultElementType(flatten(GEP->getResultElementType()));
    }
    if (isa<StoreInst>(I) && isPrivatePointer(I.getOperand(0)->getType()))
      I.setOperand(0,
                   IRBuilder<>(&I).CreateAddrSpaceCast(
                       I.getOperand(0), flatten(I.getOperand(0)->getType())));
    if (isa<LoadInst>(I) && isPrivatePointer(I.getType()))
      Loads.push_back(cast<LoadInst>(&I));
  }
  for (LoadInst *Load : Loads)
    replaceWithFlatPointer(
        *Load, *IRBuilder<>(Load).CreateLoad(flatten(Load->getType()),
                                             Load->getPointerOperand()));
}

/// A `teams` region is passed two that only Flang's outliner needs.
static bool isPassedPrivately(const AllocaInst &Alloca) {
  return any_of(Alloca.users(), [](const User *U) {
    return isa<CallBase>(U) && !cast<CallBase>(U)->isLifetimeStartOrEnd();
  });
}

/// Moves each variable whose address escapes to where the workers can reach it.
static void globalizeVariables(Function &F) {
  SmallPtrSet<const Value *, 4> CaptureLists;
  SmallVector<Instruction *> Ends;
  for (Instruction &I : instructions(F))
    if (callsRuntime(I, ParallelName))
      CaptureLists.insert(
          getUnderlyingObject(I.getOperand(parallel::CapturesOperand)));
    else if (amdgpu::isKernel(F) ? callsRuntime(I, "__kmpc_target_deinit")
                                 : isa<ReturnInst>(I))
      Ends.push_back(&I);

  Module &M = *F.getParent();
  Instruction *Start = &*isolateMainThread(F);
  DominatorTree DT(F);
  auto RunsOnce = [&](Instruction &I) {
    return all_of(Ends,
                  [&](Instruction *End) { return DT.dominates(&I, End); }) &&
           none_of(successors(I.getParent()), [&](BasicBlock *Next) {
             return isPotentiallyReachable(Next, I.getParent());
           });
  };
  SmallVector<std::pair<AllocaInst *, CallInst *>> Moved;
  for (Instruction &I : instructions(F)) {
    auto *Alloca = dyn_cast<AllocaInst>(&I);
    if (!Alloca || CaptureLists.contains(&I) || !escapes(I) ||
        isPassedPrivately(*Alloca) || !RunsOnce(I))
      continue;
    IRBuilder<> B(Alloca->isStaticAlloca() ? Start : Alloca);
    Value *Size =
        B.CreateMul(B.CreateZExt(Alloca->getArraySize(), B.getInt64Ty()),
                    B.getInt64(M.getDataLayout().getTypeAllocSize(
                        Alloca->getAllocatedType())));
    Moved.emplace_back(
        Alloca, B.CreateCall(M.getOrInsertFunction(
                                 AllocSharedName, B.getPtrTy(), B.getInt64Ty()),
                             Size));
  }
  for (auto [Alloca, Shared] : reverse(Moved)) {
    Shared->addRetAttr(Attribute::getWithAlignment(M.getContext(), Align(16)));
    SourceVariable Variable = describeVariable(*Alloca);
    Variable.Kind = abi::Storage::Shared;
    setLabel(*Shared, Variable);
    Shared->takeName(Alloca);
    replaceWithFlatPointer(*Alloca, *Shared);
    for (Instruction *End : Ends) {
      IRBuilder<> B(End);
      B.CreateCall(M.getOrInsertFunction(FreeSharedName, B.getVoidTy(),
                                         B.getPtrTy(), B.getInt64Ty()),
                   {Shared, Shared->getArgOperand(0)});
    }
  }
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
      if (CallInst *Init = findInit(F); !Init || makeGeneric(*Init))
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

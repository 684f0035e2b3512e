//===- InsertChecks.cpp - The inlined checks ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An access is compared with bounds that are at hand, and only a wave with a
// lane outside them takes the slow path:
//
//   if (anyLane(Address < Begin || Address > End - Size))
//     Pointer = check(Address, Size);     // harmless if the access is bad
//   access(Pointer);
//
// The bounds depend on what the pointer is derived from:
//   a variable         its size, so the slow path only reports;
//   a kernel argument  its mapping, which the plugin passes at launch;
//   anything else      whatever the slow path last found for that pointer.
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "Accesses.h"
#include "HookCalls.h"
#include "Passes.h"
#include "Variables.h"
#include "omptarget-asan/Hooks.h"
#include "omptarget-asan/Launch.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace omptarget_asan;

namespace {

struct Bounds {
  Value *Begin;
  Value *End;
};

class FunctionChecker {
public:
  explicit FunctionChecker(Function &F) : F(F), B(F.getContext()) {}

  void run();

private:
  void checkVariable(const Access &A, uint64_t VariableSize, Value *Offset);
  void checkPointer(const Access &A, const Value *CacheKey);

  Value *offsetFromRoot(Value *Pointer, Value *Root);
  Bounds boundsOfArgument(const Argument &Arg);
  Bounds cacheFor(const Value *Key);

  Value *createIsOutside(Value *Address, Value *Size, Bounds Limits);
  void enterSlowPath(const Access &A, Value *IsOutside);
  Value *leaveSlowPath(const Access &A, Value *Fast, Value *Slow);
  void performOnlyIf(const Access &A, Value *Condition);

  Function &F;
  IRBuilder<> B;
  DenseMap<const Value *, Value *> Offsets;
  DenseMap<const Argument *, Bounds> ArgumentBounds;
  /// Pairs of allocas, until run() promotes them.
  MapVector<const Value *, Bounds> Caches;
};

} // namespace

/// Pointers with one key probably lead to one object. That is no more than a
/// guess: a cache only ever holds bounds that are safe for any pointer.
static const Value *cacheKeyOf(const Access &A) {
  const Value *Key =
      A.Root ? A.Root : getUnderlyingObject(A.Pointer->get(), /*MaxLookup=*/0);
  // Unoptimized code loads the pointer anew for each use.
  if (const auto *Load = dyn_cast<LoadInst>(Key))
    Key = Load->getPointerOperand();
  // Code is safe to call, but data is not.
  return A.Type == abi::AccessInfo::Call ? &A.instruction() : Key;
}

/// Computed from the indices, because taking a stack variable's address would
/// keep it out of registers.
Value *FunctionChecker::offsetFromRoot(Value *Pointer, Value *Root) {
  if (Pointer == Root)
    return B.getInt64(0);
  if (Value *Known = Offsets.lookup(Pointer))
    return Known;

  IRBuilder<> Here(F.getContext());
  if (auto *I = dyn_cast<Instruction>(Pointer))
    Here.SetInsertPoint(I);

  if (auto *Phi = dyn_cast<PHINode>(Pointer)) {
    PHINode *Offset =
        Here.CreatePHI(B.getInt64Ty(), Phi->getNumIncomingValues());
    Offsets[Pointer] = Offset;
    for (unsigned I = 0; I < Phi->getNumIncomingValues(); ++I)
      Offset->addIncoming(offsetFromRoot(Phi->getIncomingValue(I), Root),
                          Phi->getIncomingBlock(I));
    return Offset;
  }

  Value *Offset;
  if (auto *GEP = dyn_cast<GEPOperator>(Pointer)) {
    Value *Step =
        emitGEPOffset(&Here, F.getDataLayout(), GEP, /*NoAssumptions=*/true);
    Offset = Here.CreateAdd(offsetFromRoot(GEP->getPointerOperand(), Root),
                            Here.CreateSExt(Step, B.getInt64Ty()));
  } else if (auto *Cast = dyn_cast<AddrSpaceCastOperator>(Pointer)) {
    Offset = offsetFromRoot(Cast->getPointerOperand(), Root);
  } else if (auto *Select = dyn_cast<SelectInst>(Pointer)) {
    Value *IfTrue = offsetFromRoot(Select->getTrueValue(), Root);
    Offset = Here.CreateSelect(Select->getCondition(), IfTrue,
                               offsetFromRoot(Select->getFalseValue(), Root));
  } else {
    // Such as llvm.ptrmask, or a call that returns its argument.
    if (auto *I = dyn_cast<Instruction>(Pointer))
      Here.SetInsertPoint(I->getNextNode());
    Value *Address = amdgpu::createFlatAddress(Here, Pointer);
    Offset = Here.CreateSub(Address, amdgpu::createFlatAddress(Here, Root));
  }
  return Offsets[Pointer] = Offset;
}

Bounds FunctionChecker::boundsOfArgument(const Argument &Arg) {
  auto [It, IsNew] = ArgumentBounds.try_emplace(&Arg);
  if (IsNew) {
    IRBuilder<> Entry(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    uint64_t At = abi::ArgumentInfo::Offset +
                  Arg.getArgNo() * sizeof(abi::ArgumentInfo) +
                  offsetof(abi::ArgumentInfo, Safe);
    auto Load = [&](uint64_t Field) {
      return amdgpu::createImplicitArgumentLoad(Entry, B.getInt64Ty(),
                                                At + Field);
    };
    It->second = {Load(offsetof(abi::Range, Begin)),
                  Load(offsetof(abi::Range, End))};
  }
  return It->second;
}

Bounds FunctionChecker::cacheFor(const Value *Key) {
  auto [It, IsNew] = Caches.insert({Key, {}});
  if (IsNew) {
    auto Create = [&](uint64_t Initial) {
      IRBuilder<> Entry(&F.getEntryBlock().front());
      AllocaInst *Slot = Entry.CreateAlloca(B.getInt64Ty());
      Entry.SetInsertPoint(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      Entry.CreateStore(B.getInt64(Initial), Slot);
      return Slot;
    };
    It->second = {Create(abi::NoMemory.Begin), Create(abi::NoMemory.End)};
  }
  return It->second;
}

Value *FunctionChecker::createIsOutside(Value *Address, Value *Size,
                                        Bounds Limits) {
  Value *IsBefore = B.CreateICmpULT(Address, Limits.Begin);
  Value *IsAfter = B.CreateICmpUGT(Address, B.CreateSub(Limits.End, Size));
  Value *IsOutside = B.CreateOr(IsBefore, IsAfter);
  // Only a large size can make End - Size wrap around.
  auto *Fixed = dyn_cast<ConstantInt>(Size);
  if (!Fixed || isa<Constant>(Limits.End) || Fixed->uge(abi::SinkSize + 1))
    IsOutside = B.CreateOr(IsOutside, B.CreateICmpUGT(Size, Limits.End));
  return IsOutside;
}

void FunctionChecker::enterSlowPath(const Access &A, Value *IsOutside) {
  DebugLoc Location = B.getCurrentDebugLocation();
  B.SetInsertPoint(SplitBlockAndInsertIfThen(
      amdgpu::createAnyLane(B, IsOutside), &A.instruction(),
      /*Unreachable=*/false,
      MDBuilder(F.getContext()).createUnlikelyBranchWeights()));
  B.SetCurrentDebugLocation(Location);
}

Value *FunctionChecker::leaveSlowPath(const Access &A, Value *Fast,
                                      Value *Slow) {
  BasicBlock *SlowPath = B.GetInsertBlock();
  B.SetInsertPoint(&A.instruction());
  PHINode *Merged = B.CreatePHI(Fast->getType(), 2);
  Merged->addIncoming(Fast, SlowPath->getSinglePredecessor());
  Merged->addIncoming(Slow, SlowPath);
  return Merged;
}

/// Zero; but a compare-and-swap succeeds, or its loop would never end.
static Constant *resultOfSkipping(const Instruction &I) {
  if (const auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I))
    return ConstantStruct::getAnon(
        {Constant::getNullValue(Exchange->getCompareOperand()->getType()),
         ConstantInt::getTrue(I.getContext())});
  return Constant::getNullValue(I.getType());
}

void FunctionChecker::performOnlyIf(const Access &A, Value *Condition) {
  Instruction &I = A.instruction();
  BasicBlock *Head = I.getParent();
  Instruction *Then =
      SplitBlockAndInsertIfThen(Condition, &I, /*Unreachable=*/false);
  if (!I.use_empty()) {
    PHINode *Result = IRBuilder<>(&I).CreatePHI(I.getType(), 2);
    I.replaceAllUsesWith(Result);
    Result->addIncoming(resultOfSkipping(I), Head);
    Result->addIncoming(&I, Then->getParent());
  }
  I.moveBefore(Then);
}

void FunctionChecker::checkVariable(const Access &A, uint64_t VariableSize,
                                    Value *Offset) {
  Value *Size = B.CreateZExt(A.Size, B.getInt64Ty());
  Value *IsOutside =
      createIsOutside(Offset, Size, {B.getInt64(0), B.getInt64(VariableSize)});
  enterSlowPath(A, IsOutside);

  // A stack variable may yet move to registers, so its address is nominal.
  constexpr uint32_t NominalAddress = 1 << 20;
  Value *Begin = amdgpu::createFlatAddress(
      B, isa<AllocaInst>(A.Root)
             ? B.CreateIntToPtr(B.getInt32(NominalAddress), A.Root->getType())
             : A.Root);
  createReportCall(B, abi::Fault::VariableOverflow,
                   abi::AccessInfo::get(A.Type, A.ElementSize),
                   B.CreateAdd(Begin, Offset),
                   B.CreateSelect(IsOutside, Size, B.getInt64(0)), Begin,
                   VariableSize, getVariableRecord(*F.getParent(), *A.Root));
  B.SetInsertPoint(&A.instruction());
  Value *IsInside = B.CreateNot(IsOutside);
  performOnlyIf(A, IsInside);
}

/// Whether a harmless global address can stand in for that of \p A.
static bool canRedirect(const Access &A) {
  unsigned AddressSpace = A.Pointer->get()->getType()->getPointerAddressSpace();
  return A.Type != abi::AccessInfo::Call && AddressSpace != amdgpu::LDS &&
         AddressSpace != amdgpu::Private &&
         A.fixedSize().value_or(UINT64_MAX) <= abi::SinkSize &&
         A.Alignment <= abi::SinkSize;
}

void FunctionChecker::checkPointer(const Access &A, const Value *CacheKey) {
  auto *Arg = amdgpu::isKernel(F) && A.Type != abi::AccessInfo::Call
                  ? dyn_cast_or_null<Argument>(A.Root)
                  : nullptr;
  Bounds Cache = Arg ? Bounds{} : cacheFor(CacheKey);
  Bounds Limits = Arg ? boundsOfArgument(*Arg)
                      : Bounds{B.CreateLoad(B.getInt64Ty(), Cache.Begin),
                               B.CreateLoad(B.getInt64Ty(), Cache.End)};

  Value *Pointer = A.Pointer->get();
  Value *Address = amdgpu::createFlatAddress(B, Pointer);
  Value *Size = B.CreateZExt(A.Size, B.getInt64Ty());
  enterSlowPath(A, createIsOutside(Address, Size, Limits));
  VerdictValues Verdict =
      createCheckCall(B, Address, Size,
                      abi::AccessInfo::get(A.Type, A.ElementSize,
                                           Arg ? Arg->getArgNo() + 1 : 0));
  if (!Arg) {
    B.CreateStore(Verdict.SafeBegin, Cache.Begin);
    B.CreateStore(Verdict.SafeEnd, Cache.End);
  }

  if (canRedirect(A))
    A.Pointer->set(leaveSlowPath(
        A, Pointer, B.CreateIntToPtr(Verdict.Address, Pointer->getType())));
  else
    performOnlyIf(A, leaveSlowPath(A, B.getTrue(),
                                   B.CreateICmpEQ(Verdict.Address, Address)));
}

void FunctionChecker::run() {
  // Unreachable code may hold pointers that are derived from themselves.
  removeUnreachableBlocks(F);

  // Checks add phis and drop locations, so learn all about the accesses first.
  struct Plan {
    Access A;
    DebugLoc Location;
    const Value *CacheKey;
    std::optional<uint64_t> VariableSize;
    WeakTrackingVH Offset;
  };
  SmallVector<Plan> Plans;
  for (const Access &A : findAccesses(F)) {
    Plan P = {A, A.location(), cacheKeyOf(A), std::nullopt, nullptr};
    if (A.Root && A.Type != abi::AccessInfo::Call)
      P.VariableSize = sizeOfVariable(*A.Root);
    if (P.VariableSize)
      P.Offset = offsetFromRoot(A.Pointer->get(), A.Root);
    Plans.push_back(P);
  }

  for (const Plan &P : Plans) {
    B.SetInsertPoint(&P.A.instruction());
    B.SetCurrentDebugLocation(P.Location);
    if (P.VariableSize)
      checkVariable(P.A, *P.VariableSize, P.Offset);
    else
      checkPointer(P.A, P.CacheKey);
    // Claims about the value, such as nonnull, are false if the access fails.
    P.A.instruction().dropPoisonGeneratingMetadata();
  }

  SmallVector<AllocaInst *> Slots;
  for (const auto &[Key, Cache] : Caches)
    Slots.append({cast<AllocaInst>(Cache.Begin), cast<AllocaInst>(Cache.End)});
  DominatorTree Dominators(F);
  PromoteMemToReg(Slots, Dominators);
}

/// Checks split the entry block, and an alloca left outside it would be
/// dynamic.
static void gatherAllocas(Function &F) {
  BasicBlock &Entry = F.getEntryBlock();
  Instruction *First = &*Entry.getFirstNonPHIOrDbgOrAlloca();
  for (Instruction &I :
       make_early_inc_range(make_range(First->getIterator(), Entry.end())))
    if (auto *Alloca = dyn_cast<AllocaInst>(&I);
        Alloca && Alloca->isStaticAlloca() && &I != First)
      Alloca->moveBefore(First);
}

PreservedAnalyses InsertChecksPass::run(Module &M, ModuleAnalysisManager &) {
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    gatherAllocas(F);
    if (F.hasFnAttribute(Attribute::SanitizeAddress) &&
        !F.hasFnAttribute(Attribute::DisableSanitizerInstrumentation))
      FunctionChecker(F).run();
  }
  return PreservedAnalyses::none();
}

//===- HostChecks.cpp - Inserts the data checks of host code --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   if (watched(Pointer))
//     Uninitialized = read(Pointer);
//   Value = load(Pointer);
//
// ASan's own shadow would not do: its interceptors and unchecked files would
// take our poison for an error, and a write must be seen without being one.
//
//===----------------------------------------------------------------------===//

#include "Accesses.h"
#include "DataPasses.h"
#include "HostBoundary.h"
#include "Markers.h"
#include "Taint.h"
#include "Variables.h"
#include "omptarget-asan/HostData.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::data;
using namespace abi::host_data;

#define DEBUG_TYPE "asan-gpu-data"

ALWAYS_ENABLED_STATISTIC(NumAccesses, "Host accesses watched");

namespace {

class HostChecker {
public:
  HostChecker(Function &F, const HostWatch &Watch)
      : F(F), DL(F.getDataLayout()), Watch(Watch), B(F.getContext()) {}

  void run(const TargetLibraryInfo &Library);

private:
  void findVariables(ArrayRef<Access> Accesses);
  bool needsCheck(const Access &A) const;
  void moveTo(const Access &A);
  Value *createIsWatched(const Access &A, uint8_t Bits);
  Value *sizeOf(const Access &A) {
    return B.CreateZExt(A.Size, B.getInt64Ty());
  }
  uint32_t flagsOf(const Access &A) const;

  void checkRead(const Access &A);
  void checkWrite(const Access &A);
  void checkCopy(const Access &From, const Access &To);
  void checkUse(UseMarker Marker);
  void forget(AllocaInst &Variable, Instruction &Before);

  Function &F;
  const DataLayout &DL;
  const HostWatch &Watch;
  IRBuilder<> B;
  /// Those that may be mapped, or get a copy of uninitialized data.
  SmallSetVector<AllocaInst *, 8> Variables;
  SmallPtrSet<const Value *, 8> Temporaries;
  TaintTracker Taints;
  DenseMap<const Value *, DebugLoc> Locations;
};

} // namespace

void HostChecker::findVariables(ArrayRef<Access> Accesses) {
  for (Instruction &I : instructions(F)) {
    auto *Variable = dyn_cast<AllocaInst>(&I);
    if (Variable && isAllocaPromotable(Variable))
      Temporaries.insert(Variable);
    else if (Variable)
      Variables.insert(Variable);
  }
  // Unoptimized code has many, and most only ever get what is computed.
  for (size_t Before = SIZE_MAX; Before != Variables.size();) {
    Before = Variables.size();
    for (const Access &A : Accesses) {
      auto *Store = dyn_cast<StoreInst>(&A.instruction());
      if (Store && Temporaries.contains(A.Pointer->get()) &&
          any_of(findOrigins(Store->getValueOperand()), [&](Value *Origin) {
            auto *Load = dyn_cast<LoadInst>(Origin);
            return Load && !isSureToBeUsed(*Load) &&
                   any_of(accessesOf(*Load),
                          [&](const Access &Read) { return needsCheck(Read); });
          }))
        Variables.insert(cast<AllocaInst>(A.Pointer->get()));
    }
  }
}

bool HostChecker::needsCheck(const Access &A) const {
  Value *Root = getUnderlyingObject(A.Pointer->get());
  const auto *Global = dyn_cast<GlobalVariable>(Root);
  auto *Variable = dyn_cast<AllocaInst>(Root);
  return A.Kind != Access::Call &&
         !A.instruction().hasMetadata(LLVMContext::MD_nosanitize) &&
         A.Pointer->get()->getType() ==
             PointerType::getUnqual(F.getContext()) &&
         !(Global && Global->isConstant()) &&
         (!Variable || Variables.contains(Variable));
}

void HostChecker::moveTo(const Access &A) {
  B.SetInsertPoint(&A.instruction());
  B.SetCurrentDebugLocation(Locations.lookup(&A.instruction()));
  ++NumAccesses;
}

Value *HostChecker::createIsWatched(const Access &A, uint8_t Bits) {
  return Watch.createIsWatched(B, A.Pointer->get(), A.Size, A.Alignment, Bits);
}

uint32_t HostChecker::flagsOf(const Access &A) const {
  auto *Update = dyn_cast<AtomicRMWInst>(&A.instruction());
  bool IsSure = isSureToBeUsed(A.instruction()) ||
                (Update && Update->getOperation() != AtomicRMWInst::Xchg);
  return (IsSure ? uint32_t(WillBeUsed) : 0) |
         (checksReads(F) ? 0 : uint32_t(IsUnchecked)) |
         (Temporaries.contains(A.Pointer->get()) ? uint32_t(IsTemporary) : 0);
}

void HostChecker::checkRead(const Access &A) {
  Instruction &I = A.instruction();
  auto *Update = dyn_cast<AtomicRMWInst>(&I);
  if (!checksReads(F) ||
      (Update && Update->getOperation() == AtomicRMWInst::Xchg))
    return;
  moveTo(A);
  BasicBlock *Head = I.getParent();
  HostWatch::enterIf(B, createIsWatched(A, WatchReads));
  Value *Mask = HostWatch::createHookCall(
      B, callback::Read, B.getInt64Ty(),
      {A.Pointer->get(), sizeOf(A), B.getInt32(flagsOf(A))});
  if (!isa<LoadInst>(I) || isSureToBeUsed(I) || !canFollow(I.getType(), DL))
    return;

  BasicBlock *SlowPath = B.GetInsertBlock();
  B.SetInsertPoint(&I);
  PHINode *Joined = B.CreatePHI(B.getInt64Ty(), 2);
  Joined->addIncoming(B.getInt64(0), Head);
  Joined->addIncoming(Mask, SlowPath);
  Taints.addSource(
      I, Joined,
      B.CreateAdd(
          B.CreatePtrToInt(A.Pointer->get(), B.getInt64Ty()),
          B.CreateBinaryIntrinsic(Intrinsic::cttz, Joined, B.getFalse())));
}

void HostChecker::checkWrite(const Access &A) {
  auto *Store = dyn_cast<StoreInst>(&A.instruction());
  Taint T = Taints.taintOf(Store ? Store->getValueOperand() : B.getInt8(0));
  moveTo(A);
  HostWatch::enterIf(B, B.CreateOr(createIsWatched(A, WatchWrites),
                                   B.CreateIsNotNull(T.Mask)));
  HostWatch::createHookCall(B, callback::Write, B.getVoidTy(),
                            {A.Pointer->get(), sizeOf(A),
                             B.getInt32(flagsOf(A)), T.Mask,
                             B.CreateIntToPtr(T.Address, B.getPtrTy())});
}

void HostChecker::checkCopy(const Access &From, const Access &To) {
  moveTo(To);
  Value *IsRead = createIsWatched(From, WatchReads);
  HostWatch::enterIf(B, B.CreateOr(IsRead, createIsWatched(To, WatchWrites)));
  HostWatch::createHookCall(B, callback::Copy, B.getVoidTy(),
                            {To.Pointer->get(), From.Pointer->get(), sizeOf(To),
                             B.getInt32(flagsOf(To))});
}

void HostChecker::checkUse(UseMarker Marker) {
  Value *V = Marker.value();
  auto Sources = Taints.sourcesOf(V);
  if (Sources.empty() || !canFollow(V->getType(), DL))
    return;
  Taint T = Taints.taintOf(V);
  uint64_t Size = DL.getTypeStoreSize(V->getType());
  for (auto [Load, Number] : Sources) {
    B.SetInsertPoint(Marker.Call);
    B.SetCurrentDebugLocation(Locations.lookup(Load));
    HostWatch::enterIf(
        B, B.CreateAnd(B.CreateICmpEQ(T.Mask, B.getInt64(fullMask(Size))),
                       B.CreateICmpEQ(T.Source, B.getInt32(Number))));
    HostWatch::createHookCall(
        B, callback::Use, B.getVoidTy(),
        {B.CreateIntToPtr(T.Address, B.getPtrTy()), B.getInt64(Size)});
  }
}

void HostChecker::forget(AllocaInst &Variable, Instruction &Before) {
  B.SetInsertPoint(&Before);
  Value *Size =
      B.CreateMul(B.CreateZExt(Variable.getArraySize(), B.getInt64Ty()),
                  B.getInt64(DL.getTypeAllocSize(Variable.getAllocatedType())));
  HostWatch::enterIf(B, Watch.createIsWatched(B, &Variable, Size,
                                              Variable.getAlign(), IsTracked));
  HostWatch::createHookCall(B, callback::Forget, B.getVoidTy(),
                            {&Variable, Size});
}

/// Where the life of \p Variable ends; and where it begins, if an end may have
/// been skipped.
static SmallVector<Instruction *> findEndsOfLife(AllocaInst &Variable) {
  SmallVector<Instruction *> Places;
  for (User *U : Variable.users())
    if (auto *Marker = dyn_cast<Instruction>(U); Marker->isLifetimeStartOrEnd())
      Places.push_back(Marker);
  if (!Places.empty())
    return Places;
  if (!Variable.isStaticAlloca())
    return {Variable.getNextNode()};
  Places.push_back(&*Variable.getParent()->getFirstNonPHIOrDbgOrAlloca());
  for (BasicBlock &Block : *Variable.getFunction())
    if (isa<ReturnInst, ResumeInst>(Block.getTerminator()) &&
        !Block.getTerminatingMustTailCall())
      Places.push_back(Block.getTerminator());
  return Places;
}

void HostChecker::run(const TargetLibraryInfo &Library) {
  removeUnreachableBlocks(F);
  gatherAllocas(F);
  SmallVector<Access> Accesses = collectAccesses(F);
  findVariables(Accesses);
  erase_if(Accesses, [&](const Access &A) { return !needsCheck(A); });
  for (const Access &A : Accesses)
    Locations[&A.instruction()] = A.location();
  SmallVector<CallBase *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I))
      Calls.push_back(Call);
  SmallVector<std::pair<AllocaInst *, Instruction *>> Ends;
  for (AllocaInst *Variable : Variables)
    for (Instruction *Place : findEndsOfLife(*Variable))
      Ends.emplace_back(Variable, Place);

  for (auto [Variable, Place] : Ends)
    forget(*Variable, *Place);
  // All sources of taint come before anything that asks for it.
  for (const Access &A : Accesses)
    if (A.reads() && !isa<MemTransferInst>(A.instruction()))
      checkRead(A);
  for (const Access *A = Accesses.begin(); A != Accesses.end(); ++A) {
    if (A + 1 != Accesses.end() && &A[1].instruction() == &A->instruction()) {
      checkCopy(A[0], A[1]);
      ++A;
    } else if (A->writes()) {
      checkWrite(*A);
    }
  }
  for (CallBase *Call : Calls) {
    if (std::optional<UseMarker> Marker = UseMarker::match(*Call)) {
      checkUse(*Marker);
      Marker->erase();
    } else {
      watchCall(*Call, Watch, Library);
    }
  }
  watchEntry(F, Watch);
}

PreservedAnalyses InsertHostChecksPass::run(Module &M,
                                            ModuleAnalysisManager &AM) {
  SmallVector<Function *> Functions;
  for (Function &F : M)
    if (isWatched(F))
      Functions.push_back(&F);
  // IR that was compiled before has its checks already.
  if (M.getFunction(callback::Attach))
    return PreservedAnalyses::all();
  HostWatch Watch(M, callback::Attach);
  auto &Analyses =
      AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (Function *F : Functions)
    HostChecker(*F, Watch).run(Analyses.getResult<TargetLibraryAnalysis>(*F));
  return PreservedAnalyses::none();
}

//===- DeviceChecks.cpp - Inserts the data checks of device code ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   Value = load(Pointer);
//   if (anyLane(Value == Fill) || the buffer may have stale bytes)
//     Uninitialized = read(Pointer);
//
// A store has the same test. Data.h has the reasons.
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "DataPasses.h"
#include "DevicePlan.h"
#include "FillTest.h"
#include "HookCalls.h"
#include "KernelVersions.h"
#include "Markers.h"
#include "Taint.h"
#include "Variables.h"
#include "omptarget-asan/Data.h"
#include "omptarget-asan/Launch.h"
#include "llvm/ADT/SmallSet.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::data;
using namespace abi::data;

#define DEBUG_TYPE "asan-gpu-data"

ALWAYS_ENABLED_STATISTIC(NumLoads, "Device loads checked");
ALWAYS_ENABLED_STATISTIC(NumStores, "Device stores checked");
ALWAYS_ENABLED_STATISTIC(NumUses, "Uses checked apart from their loads");

namespace {

struct Site {
  Access A;
  AccessPlan Plan;
  DebugLoc Location;
  /// That of the launches which run it.
  Doubt Level;

  bool mayBeStale() const { return Level == Doubt::All && Plan.ReachesBuffers; }
  bool mayBeUninitialized() const { return mayBeStale() || Plan.ReachesFilled; }
  bool isOnStack() const {
    return Plan.Variable &&
           A.Pointer->get()->getType()->getPointerAddressSpace() != amdgpu::LDS;
  }
  bool needsMarks() const { return Level != Doubt::None || Plan.ReachesFilled; }
};

class FunctionChecker {
public:
  explicit FunctionChecker(Function &F)
      : F(F), DL(F.getDataLayout()), B(F.getContext()), Versions(F) {}

  void run();

private:
  Value *createStaleMask(const Site &S);
  SmallVector<Site, 0> findSites();
  void moveBefore(Instruction &I, const DebugLoc &Location);
  Instruction *enterSlowPath(ArrayRef<Value *> Conditions,
                             ArrayRef<const Site *> Sites);
  uint32_t flagsOf(const Site &S) const;
  Value *addressOf(const Site &S, uint32_t Flags);

  Value *createReadCall(const Site &S, Value *Loaded, uint32_t Flags);

  void checkLoads(ArrayRef<Site> Sites, ArrayRef<UseMarker> Markers);
  void checkReads(ArrayRef<const Site *> Run);
  void followRead(const Site &S);
  void checkWrite(const Site &S, Value *Stored);
  void checkUpdate(const Site &S);
  void checkRange(const Site *To, const Site *From);
  void checkUse(UseMarker Marker);

  Function &F;
  const DataLayout &DL;
  IRBuilder<> B;
  KernelVersions Versions;
  Instruction *StaleArguments = nullptr;
  TaintTracker Taints;
  /// The site of each load that is a source of taint.
  DenseMap<Value *, const Site *> SiteOf;
};

} // namespace

/// Emits a lane mask that is not 0 if \p S may find stale bytes.
Value *FunctionChecker::createStaleMask(const Site &S) {
  // At the top, or a loop would compute it again and again.
  IRBuilder<> Top(
      StaleArguments
          ? StaleArguments->getNextNode()
          : &*Versions.doubtingEntry().getFirstNonPHIOrDbgOrAlloca());
  if (!StaleArguments) {
    Value *Block = amdgpu::createImplicitArgumentLoad(
        Top, Top.getInt32Ty(),
        abi::Extensions::offsetOfEntry(abi::Family::Data));
    StaleArguments = cast<Instruction>(amdgpu::createImplicitArgumentLoad(
        Top, Top.getInt64Ty(), offsetof(Launch, StaleArguments), Block));
  }
  Value *Shifted =
      Top.CreateLShr(StaleArguments, Log2_64(Launch::bitOf(S.Plan.Argument)));
  return Top.CreateAnd(Top.CreateTrunc(Shifted, amdgpu::getLaneMaskType(B)), 1);
}

SmallVector<Site, 0> FunctionChecker::findSites() {
  SmallVector<Site, 0> Sites;
  for (const Access &A : collectAccesses(F))
    if (std::optional<AccessPlan> Plan = AccessPlan::of(A))
      Sites.push_back({A, *Plan, A.location(),
                       Versions.doubtIn(*A.instruction().getParent())});
  return Sites;
}

void FunctionChecker::moveBefore(Instruction &I, const DebugLoc &Location) {
  B.SetInsertPoint(&I);
  B.SetCurrentDebugLocation(Location);
}

/// A wave takes it if one of \p Conditions holds in any lane, or if one of
/// \p Sites may find stale bytes. Returns the first instruction after it.
Instruction *FunctionChecker::enterSlowPath(ArrayRef<Value *> Conditions,
                                            ArrayRef<const Site *> Sites) {
  SmallVector<Value *, 4> Masks;
  SmallSet<uint32_t, 4> Arguments;
  for (const Site *S : Sites)
    if (S->mayBeStale() && Arguments.insert(S->Plan.Argument).second)
      Masks.push_back(createStaleMask(*S));
  for (Value *Condition : Conditions)
    Masks.push_back(amdgpu::createBallot(B, Condition));
  Instruction *Next = &*B.GetInsertPoint();
  DebugLoc Location = B.getCurrentDebugLocation();
  moveBefore(*SplitBlockAndInsertIfThen(
                 B.CreateIsNotNull(B.CreateOr(Masks)), Next,
                 /*Unreachable=*/false,
                 MDBuilder(F.getContext()).createUnlikelyBranchWeights()),
             Location);
  return Next;
}

uint32_t FunctionChecker::flagsOf(const Site &S) const {
  bool IsExactly =
      S.Plan.IsExact || (S.A.ElementSize && pieceSizeOf(S.A) == WordSize);
  return (S.Plan.Variable ? uint32_t(IsLocal) : 0) |
         (IsExactly ? uint32_t(IsExact) : 0) |
         (checksReads(F) ? 0 : uint32_t(IsSilent));
}

Value *FunctionChecker::addressOf(const Site &S, uint32_t Flags) {
  // Taking a stack variable's address would keep it out of registers.
  if ((Flags & IsLocal) &&
      (S.A.Kind == Access::Write || (S.isOnStack() && (Flags & IsExact))))
    return B.getInt64(0);
  // Or a loop would have a second induction variable for it.
  return amdgpu::createFlatAddress(B, B.CreateFreeze(S.A.Pointer->get()));
}

Value *FunctionChecker::createReadCall(const Site &S, Value *Loaded,
                                       uint32_t Flags) {
  ++NumLoads;
  B.SetCurrentDebugLocation(S.Location);
  Flags |= flagsOf(S);
  return createObserverCall(
      B, hook::Read, B.getInt64Ty(),
      {addressOf(S, Flags), B.CreateTrunc(S.A.Size, B.getInt32Ty()),
       B.getInt32(Flags),
       Loaded ? FillTest(B, Loaded, pieceSizeOf(S.A)).createMask(B)
              : B.getInt64(0),
       S.Plan.Variable ? S.Plan.Variable : B.getInt64(0)});
}

/// Makes one test for \p Run: loads whose values are sure to be used or else
/// ignored, with no store between them. They can then still be overlapped.
void FunctionChecker::checkReads(ArrayRef<const Site *> Run) {
  auto IsUsedBy = [&](const Site &S) {
    return checksReads(F) &&
           (S.A.Kind == Access::ReadWrite || isSureToBeUsed(S.A.instruction()));
  };
  moveBefore(*Run.back()->A.instruction().getNextNode(), Run.back()->Location);
  SmallVector<Value *, 4> Conditions;
  Value *Largest = nullptr;
  for (const Site *S : Run) {
    if (!IsUsedBy(*S))
      continue;
    // A use is bad only if all of its pieces are the fill, so one will do.
    Value *Top =
        splitIntoPieces(B, &S->A.instruction(), pieceSizeOf(S->A)).back();
    // Hardly any float or pointer has a top word above the fill.
    if (S->A.instruction().getType()->isIntOrIntVectorTy() ||
        pieceSizeOf(S->A) != WordSize)
      Conditions.push_back(B.CreateICmpEQ(Top, getFill(Top->getType(), DL)));
    else
      Largest = Largest ? B.CreateBinaryIntrinsic(Intrinsic::umax, Largest, Top)
                        : Top;
  }
  if (Largest)
    Conditions.push_back(B.CreateICmpUGE(Largest, B.getInt32(FillWord)));
  if (Conditions.empty() &&
      none_of(Run, [](const Site *S) { return S->mayBeStale(); }))
    return;

  enterSlowPath(Conditions, Run);
  for (const Site *S : Run) {
    Instruction *Loaded = IsUsedBy(*S) ? &S->A.instruction() : nullptr;
    // To load it again spares the registers that would hold it until here.
    if (Loaded && S != Run.back() && !S->isOnStack()) {
      Value *Pointer = B.CreateFreeze(S->A.Pointer->get());
      Loaded = B.Insert(Loaded->clone());
      Loaded->setOperand(0, Pointer);
    }
    if (Loaded || S->mayBeStale())
      createReadCall(*S, Loaded, Loaded ? uint32_t(IsUsed) : 0);
  }
}

/// For a load whose value may be copied, or only sometimes used.
void FunctionChecker::followRead(const Site &S) {
  Instruction &Load = S.A.instruction();
  moveBefore(*Load.getNextNode(), S.Location);
  BasicBlock *Head = Load.getParent();
  Instruction *Next =
      enterSlowPath(FillTest(B, &Load, pieceSizeOf(S.A)).Matches, &S);
  Value *Mask = createReadCall(S, &Load, /*Flags=*/0);
  Value *Address = cast<CallInst>(Mask)->getArgOperand(0);
  Value *First = B.CreateAdd(
      Address, B.CreateBinaryIntrinsic(Intrinsic::cttz, Mask, B.getFalse()));
  auto Join = [&](Value *Slow) {
    PHINode *Phi =
        IRBuilder<>(&Next->getParent()->front()).CreatePHI(Slow->getType(), 2);
    Phi->addIncoming(B.getInt64(0), Head);
    Phi->addIncoming(Slow, B.GetInsertBlock());
    return Phi;
  };
  Value *JoinedMask = Join(Mask);
  Taints.addSource(Load, JoinedMask, Join(First));
  SiteOf[&Load] = &S;
}

/// B must be where the check is to go.
void FunctionChecker::checkWrite(const Site &S, Value *Stored) {
  if (!S.needsMarks() && Taints.sourcesOf(Stored).empty())
    return;
  ++NumStores;
  Value *Uninitialized = Taints.taintOf(Stored).Mask;
  uint32_t PieceSize =
      S.Plan.ReachesBuffers && marksEveryByte(F) ? 1 : pieceSizeOf(S.A);
  enterSlowPath(FillTest(B, Stored, PieceSize).Matches, &S);
  FillTest Test(B, B.CreateFreeze(Stored), PieceSize);
  uint32_t Flags =
      flagsOf(S) | (pieceSizeOf(S.A) == WordSize ? uint32_t(IsWide) : 0);
  createObserverCall(B, hook::Write, B.getVoidTy(),
                     {addressOf(S, Flags),
                      B.CreateTrunc(S.A.Size, B.getInt32Ty()),
                      B.getInt32(Flags), Test.createMask(B), Uninitialized});
}

void FunctionChecker::checkUpdate(const Site &S) {
  Instruction &I = S.A.instruction();
  auto *Update = dyn_cast<AtomicRMWInst>(&I);
  moveBefore(I, S.Location);
  if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I))
    return checkWrite(S, Exchange->getNewValOperand());
  if (Update && Update->getOperation() == AtomicRMWInst::Xchg)
    return checkWrite(S, Update->getValOperand());
  // An atomic is slower if its result is used. See abi::data::Updates.
  if (!S.mayBeUninitialized() || !canFollow(I.getType(), DL))
    return;
  Instruction &Next = *I.getNextNode();
  checkReads(&S);
  moveBefore(Next, S.Location);
  checkWrite(S, Update ? buildAtomicRMWValue(Update->getOperation(), B, &I,
                                             Update->getValOperand())
                       : Constant::getNullValue(I.getType()));
}

/// For what is too large for a mask. Either side may be missing.
void FunctionChecker::checkRange(const Site *To, const Site *From) {
  const Site &Any = To ? *To : *From;
  Instruction &I = Any.A.instruction();
  if ((!To || !To->needsMarks()) && (!From || !From->mayBeUninitialized()) &&
      !(isa<MemSetInst>(I) && Unwritten::match(I.getOperand(1))))
    return;
  // What a store has written is looked at afterwards, and counts as data.
  moveBefore(isa<StoreInst>(I) ? *I.getNextNode() : I, Any.Location);
  auto AddressOf = [&](Value *Pointer) {
    return amdgpu::createFlatAddress(B, Pointer);
  };
  auto Call = [&](Value *Source, Value *FromFlags) {
    createObserverCall(B, hook::Copy, B.getVoidTy(),
                       {To ? AddressOf(*To->A.Pointer) : B.getInt64(0),
                        B.getInt32(To ? flagsOf(*To) : 0), Source, FromFlags,
                        B.CreateZExt(Any.A.Size, B.getInt64Ty())});
  };
  if (From)
    return Call(AddressOf(*From->A.Pointer), B.getInt32(flagsOf(*From)));

  auto *Set = dyn_cast<MemSetInst>(&I);
  if (!Set) {
    auto *Copy = dyn_cast<MemTransferInst>(&I);
    return Call(AddressOf(Copy ? Copy->getRawSource() : To->A.Pointer->get()),
                B.getInt32(IsInitialized | IsSilent));
  }
  Value *IsFill = B.CreateICmpEQ(Set->getValue(), B.getInt8(FillByte));
  enterSlowPath(IsFill, To);
  Call(B.getInt64(0),
       Unwritten::match(Set->getValue())
           ? B.getInt32(IsUninitialized)
           : B.CreateSelect(IsFill, B.getInt32(IsInitialized), B.getInt32(0)));
}

void FunctionChecker::checkUse(UseMarker Marker) {
  Value *V = Marker.value();
  auto Sources = Taints.sourcesOf(V);
  if (Sources.empty() || !canFollow(V->getType(), DL))
    return;
  ++NumUses;
  Taint T = Taints.taintOf(V);
  uint64_t Size = DL.getTypeStoreSize(V->getType());
  moveBefore(*Marker.Call, Marker.Call->getDebugLoc());
  Value *IsBad = B.CreateICmpEQ(T.Mask, B.getInt64(fullMask(Size)));
  enterSlowPath(IsBad, {});

  // One call for each source, whose line it then has.
  for (auto [Source, Number] : Sources) {
    Value *Variable = B.getInt64(0);
    B.SetCurrentDebugLocation(Marker.Call->getDebugLoc());
    if (std::optional<Unwritten> Fill = Unwritten::match(Source)) {
      Variable = Fill->variable();
    } else {
      const Site &S = *SiteOf.lookup(Source);
      B.SetCurrentDebugLocation(S.Location);
      Variable = S.Plan.Variable ? S.Plan.Variable : Variable;
    }
    Value *IsThis =
        Sources.size() == 1
            ? IsBad
            : B.CreateAnd(IsBad, B.CreateICmpEQ(T.Source, B.getInt32(Number)));
    createObserverCall(B, hook::Use, B.getVoidTy(),
                       {T.Address,
                        B.CreateSelect(IsThis, B.getInt32(Size), B.getInt32(0)),
                        B.getInt32(0), Variable});
  }
}

/// Whether the check of the load \p First can wait for the load \p Next.
static bool canWait(Instruction &First, Instruction &Next) {
  return First.getParent() == Next.getParent() &&
         cast<LoadInst>(First).isSimple() &&
         none_of(make_range(First.getIterator(), Next.getIterator()),
                 [](Instruction &I) { return I.mayHaveSideEffects(); });
}

void FunctionChecker::checkLoads(ArrayRef<Site> Sites,
                                 ArrayRef<UseMarker> Markers) {
  SmallPtrSet<Value *, 32> Copied;
  auto NoteCopy = [&](Value *V) {
    for (Value *Origin : findOrigins(V))
      Copied.insert(Origin);
  };
  for (UseMarker Marker : Markers)
    NoteCopy(Marker.value());
  for (const Site &S : Sites)
    if (auto *Store = dyn_cast<StoreInst>(&S.A.instruction()))
      NoteCopy(Store->getValueOperand());

  SmallVector<SmallVector<const Site *, 4>> Runs;
  SmallVector<const Site *> Followed;
  for (const Site &S : Sites) {
    auto *Load = dyn_cast<LoadInst>(&S.A.instruction());
    if (!Load || !canFollow(Load->getType(), DL) || !S.mayBeUninitialized())
      continue;
    // Claims about the value, as that it is a bool, are false of the fill.
    Load->dropPoisonGeneratingMetadata();
    if (Copied.contains(Load) && !isSureToBeUsed(*Load))
      Followed.push_back(&S);
    else if (!Runs.empty() &&
             canWait(Runs.back().back()->A.instruction(), *Load))
      Runs.back().push_back(&S);
    else
      Runs.push_back({&S});
  }
  for (ArrayRef<const Site *> Run : Runs)
    checkReads(Run);
  for (const Site *S : Followed)
    followRead(*S);
}

void FunctionChecker::run() {
  removeUnreachableBlocks(F);
  gatherAllocas(F);
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (auto *Copy = dyn_cast<MemTransferInst>(&I))
      expandIfShort(*Copy);
  if (amdgpu::isKernel(F) && !isUnoptimized(F) && !F.hasOptNone())
    Versions.add();

  SmallVector<Site, 0> Sites = findSites();
  SmallVector<UseMarker, 0> Markers = UseMarker::findAll(F);
  // All sources of taint come before anything that asks for it.
  for (Instruction &I : instructions(F))
    if (Unwritten::match(&I))
      Taints.addSource(I,
                       B.getInt64(fullMask(DL.getTypeStoreSize(I.getType()))),
                       B.getInt64(0));
  checkLoads(Sites, Markers);

  for (const Site *S = Sites.begin(); S != Sites.end(); ++S) {
    Instruction &I = S->A.instruction();
    auto *Store = dyn_cast<StoreInst>(&I);
    if (S->A.Kind == Access::ReadWrite) {
      checkUpdate(*S);
    } else if (Store && canFollow(getLoadStoreType(Store), DL)) {
      moveBefore(I, S->Location);
      checkWrite(*S, Store->getValueOperand());
    } else if (S->A.Kind == Access::Write) {
      checkRange(S, nullptr);
    } else if (S + 1 != Sites.end() && &S[1].A.instruction() == &I) {
      checkRange(S + 1, S);
      ++S;
    } else if (!canFollow(I.getType(), DL)) {
      checkRange(nullptr, S);
    }
  }
  for (UseMarker Marker : Markers) {
    checkUse(Marker);
    Marker.erase();
  }
}

PreservedAnalyses InsertDeviceChecksPass::run(Module &M,
                                              ModuleAnalysisManager &) {
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    FunctionChecker(F).run();
    // With its variables in registers it has uniform loops. If its blocks are
    // not laid out, LLVM 19 lets a wave with no lanes into them, and never out.
    if (checksReads(F))
      F.removeFnAttr(Attribute::OptimizeNone);
  }
  Unwritten::lowerAll(M);
  return PreservedAnalyses::none();
}

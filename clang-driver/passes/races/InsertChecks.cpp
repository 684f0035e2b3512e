//===- InsertChecks.cpp - Turn the markers into checks --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each thread has a clock in its kernel's frame, which mostly ends up in
// registers. The team has a few words of LDS: they hand the epoch into a
// parallel region and back, and lead other functions to the clock.
//
// In SPMD mode all threads run the code outside parallel regions, or parts of
// it, though OpenMP knows of only one. Only that one's accesses count.
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "Accesses.h"
#include "Calls.h"
#include "HookCalls.h"
#include "Markers.h"
#include "RacePasses.h"
#include "Variables.h"
#include "omptarget-asan/Hooks.h"
#include "omptarget-asan/Launch.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::races;
using namespace abi::races;

#define DEBUG_TYPE "asan-gpu-races"

ALWAYS_ENABLED_STATISTIC(NumChecks, "Race checks placed");

namespace {

/// Each is a word of 32 bits.
enum ClockField {
  /// As the hook takes it, with ThreadHasAcquired.
  Time,
  IsInRegion,
  /// How many regions of one thread it is in, whose barriers order nothing.
  SerialDepth,
  NumClockFields
};
enum TeamField {
  TeamTime,
  /// The team's tag, once one of its threads has acquired.
  AcquiredTag,
  /// The private address of the clock, which is the same in all threads.
  ClockAddress,
  NumTeamFields
};

class FunctionChecker {
public:
  FunctionChecker(Function &F, GlobalVariable &Team, bool MayAcquire)
      : F(F), Team(Team), MayAcquire(MayAcquire), B(F.getContext()) {}

  /// \p SharesClock is for a kernel whose callees need it.
  void run(bool SharesClock);

private:
  Value *fieldOf(Value *Base, unsigned Field) {
    return B.CreateConstInBoundsGEP1_32(B.getInt32Ty(), Base, Field);
  }
  Value *get(ClockField Field) {
    return B.CreateLoad(B.getInt32Ty(), fieldOf(Clock, Field));
  }
  void set(ClockField Field, Value *V) {
    B.CreateStore(V, fieldOf(Clock, Field));
  }
  Value *get(TeamField Field);
  void set(TeamField Field, Value *V);
  Value *findBlock() {
    return amdgpu::createImplicitArgumentLoad(
        B, B.getInt32Ty(), abi::Extensions::offsetOfEntry(abi::Family::Races));
  }
  Value *fromLaunch(Type *Ty, uint64_t Offset) {
    return amdgpu::createImplicitArgumentLoad(B, Ty, Offset, findBlock());
  }
  Value *isMainThread();
  Value *teamTag();
  Value *nextEpoch(Value *Now);
  void enterIf(Value *Condition);

  void findClock(bool SharesClock);
  void count(OrderMarker Order);
  Value *isWatched(AccessMarker Access, Value *Address);
  void check(AccessMarker Access);

  Function &F;
  GlobalVariable &Team;
  const bool MayAcquire;
  IRBuilder<> B;
  Value *Clock = nullptr;
};

} // namespace

// The runtime's barriers order these two. They are atomic because many threads
// may store the same value.

Value *FunctionChecker::get(TeamField Field) {
  LoadInst *Load = B.CreateLoad(B.getInt32Ty(), fieldOf(&Team, Field));
  Load->setAtomic(AtomicOrdering::Unordered);
  return Load;
}

void FunctionChecker::set(TeamField Field, Value *V) {
  B.CreateStore(V, fieldOf(&Team, Field))->setAtomic(AtomicOrdering::Unordered);
}

Value *FunctionChecker::isMainThread() {
  return B.CreateICmpEQ(
      amdgpu::createThreadNumber(B),
      fromLaunch(B.getInt32Ty(), offsetof(Launch, MainThread)));
}

/// LDS begins with what another team has left, which is not this.
Value *FunctionChecker::teamTag() {
  Value *Id = amdgpu::createImplicitArgumentLoad(
      B, B.getInt32Ty(), abi::Launch::Offset + offsetof(abi::Launch, Id));
  return B.CreateAdd(B.CreateMul(Id, B.getInt32(0x9e3779b1)),
                     amdgpu::createTeamNumber(B));
}

Value *FunctionChecker::nextEpoch(Value *Now) {
  // The epoch must not wrap around.
  return B.CreateAnd(B.CreateBinaryIntrinsic(Intrinsic::uadd_sat, Now,
                                             B.getInt32(1 << EpochShift)),
                     ~0U << EpochShift);
}

void FunctionChecker::enterIf(Value *Condition) {
  DebugLoc Location = B.getCurrentDebugLocation();
  B.SetInsertPoint(SplitBlockAndInsertIfThen(Condition, B.GetInsertPoint(),
                                             /*Unreachable=*/false));
  B.SetCurrentDebugLocation(Location);
}

void FunctionChecker::findClock(bool SharesClock) {
  gatherAllocas(F);
  B.SetInsertPoint(F.front().getFirstNonPHIOrDbgOrAlloca());
  Clock = B.CreateAlloca(ArrayType::get(B.getInt32Ty(), NumClockFields));
  if (!amdgpu::isKernel(F)) {
    // The kernel that runs constructors has neither a block nor a clock.
    Clock =
        B.CreateSelect(B.CreateIsNull(findBlock()), Clock,
                       B.CreateIntToPtr(get(ClockAddress), Clock->getType()));
    return;
  }
  set(Time, B.getInt32(0));
  set(IsInRegion, B.getInt32(F.hasFnAttribute(BareKernelAttribute)));
  set(SerialDepth, B.getInt32(0));
  if (SharesClock)
    set(ClockAddress, B.CreatePtrToInt(Clock, B.getInt32Ty()));
}

void FunctionChecker::count(OrderMarker Order) {
  Value *Depth = get(SerialDepth), *IsSerial = B.CreateIsNotNull(Depth);
  Value *InRegion = B.CreateIsNotNull(get(IsInRegion));
  auto Count = [&](Value *Bit) { return B.CreateZExt(Bit, B.getInt32Ty()); };
  switch (Order.event()) {
  case OrderMarker::Fork:
    IsSerial = B.CreateOr({IsSerial, InRegion, B.CreateNot(Order.isActive())});
    set(SerialDepth, B.CreateAdd(Depth, Count(IsSerial)));
    enterIf(B.CreateAnd(B.CreateNot(IsSerial), isMainThread()));
    return set(TeamTime, nextEpoch(get(Time)));
  case OrderMarker::Join:
    set(SerialDepth, B.CreateSub(Depth, Count(IsSerial)));
    enterIf(B.CreateNot(IsSerial));
    return set(Time, nextEpoch(get(TeamTime)));
  case OrderMarker::Enter:
    enterIf(B.CreateNot(B.CreateOr(IsSerial, InRegion)));
    set(IsInRegion, B.getInt32(true));
    return set(Time, get(TeamTime));
  case OrderMarker::Leave:
    enterIf(B.CreateAnd(B.CreateNot(IsSerial), InRegion));
    set(IsInRegion, B.getInt32(false));
    return set(TeamTime, B.CreateAnd(get(Time), ~0U << EpochShift));
  case OrderMarker::Barrier:
    enterIf(B.CreateAnd(B.CreateNot(IsSerial), InRegion));
    return set(Time, nextEpoch(get(Time)));
  case OrderMarker::Acquire:
    set(Time, B.CreateOr(get(Time), ThreadHasAcquired));
    return set(AcquiredTag, teamTag());
  case OrderMarker::Release:
    return;
  }
}

Value *FunctionChecker::isWatched(AccessMarker Access, Value *Address) {
  if (uint32_t Argument = Access.argument())
    return B.CreateIsNotNull(B.CreateAnd(
        fromLaunch(B.getInt32Ty(), offsetof(Launch, WatchedArguments)),
        Launch::bitOf(Argument)));
  if (Value *Root = findRoot(Access.pointer());
      Root && Root->getType()->getPointerAddressSpace() == amdgpu::LDS)
    return B.getTrue();
  return B.CreateICmpULT(
      B.CreateSub(Address,
                  fromLaunch(B.getInt64Ty(), offsetof(Launch, WatchedBegin))),
      fromLaunch(B.getInt64Ty(), offsetof(Launch, WatchedSize)));
}

void FunctionChecker::check(AccessMarker Access) {
  ++NumChecks;
  Value *Address = amdgpu::createFlatAddress(B, Access.pointer());
  Value *Counts =
      B.CreateOr(B.CreateIsNotNull(get(IsInRegion)), isMainThread());
  enterIf(B.CreateAnd(isWatched(Access, Address), Counts));
  Value *Now = get(Time);
  if (MayAcquire)
    Now = B.CreateOr(
        Now, B.CreateSelect(B.CreateICmpEQ(get(AcquiredTag), teamTag()),
                            B.getInt32(TeamHasAcquired), B.getInt32(0)));
  createObserverCall(
      B, hook::Access, B.getVoidTy(),
      {Address, Access.size(),
       B.getInt32(Access.facts().Flags | Access.argument() << ArgumentShift),
       B.getInt32(Access.site()), Access.stored(), Now});
}

void FunctionChecker::run(bool SharesClock) {
  SmallVector<Instruction *> Markers;
  copy_if(make_pointer_range(instructions(F)), std::back_inserter(Markers),
          [](Instruction *I) { return needsClock(*I); });
  if (Markers.empty() && !SharesClock)
    return;
  findClock(SharesClock);
  for (Instruction *I : Markers) {
    B.SetInsertPoint(I);
    if (std::optional<AccessMarker> Access = AccessMarker::match(*I))
      check(*Access);
    else if (std::optional<OrderMarker> Order = OrderMarker::match(*I))
      count(*Order);
    I->eraseFromParent();
  }
}

/// A chunk of the heap has nothing to do with its last owner.
static void forgetReusedMemory(Module &M) {
  for (CallInst *Call : directCallsOf(M.getFunction(abi::hook::Allocate))) {
    IRBuilder<> B(Call->getNextNode());
    createObserverCall(
        B, hook::Allocated, B.getVoidTy(),
        {amdgpu::createFlatAddress(B, Call), Call->getArgOperand(0)});
  }
}

PreservedAnalyses races::InsertChecksPass::run(Module &M,
                                               ModuleAnalysisManager &) {
  SmallPtrSet<const Function *, 16> Clocked, Acquiring;
  for (Function &F : M) {
    // These would say that no callee changes the clock.
    if (!F.isDeclaration())
      F.removeFnAttr(Attribute::Memory);
    for (CallInst *Call : directCallsOf(F.isDeclaration() ? nullptr : &F))
      Call->removeFnAttr(Attribute::Memory);
    for (Instruction &I : instructions(F)) {
      if (needsClock(I) && !amdgpu::isKernel(F))
        Clocked.insert(&F);
      if (std::optional<OrderMarker> Order = OrderMarker::match(I);
          Order && Order->event() == OrderMarker::Acquire)
        Acquiring.insert(&F);
    }
  }

  SmallPtrSet<const Function *, 16> SharingClock, MayAcquire;
  {
    CallGraph Graph(M);
    for (Function &Kernel : make_filter_range(M, amdgpu::isKernel)) {
      auto Reached = findReachableFunctions(Graph, Kernel);
      if (any_of(Reached, [&](auto *F) { return Clocked.contains(F); }))
        SharingClock.insert(&Kernel);
      if (any_of(Reached, [&](auto *F) { return Acquiring.contains(F); }))
        MayAcquire.insert(Reached.begin(), Reached.end());
    }
  }

  Type *TeamType =
      ArrayType::get(Type::getInt32Ty(M.getContext()), NumTeamFields);
  auto *Team = new GlobalVariable(
      M, TeamType, /*isConstant=*/false, GlobalValue::InternalLinkage,
      PoisonValue::get(TeamType), "omptarget_asan.clock", nullptr,
      GlobalValue::NotThreadLocal, amdgpu::LDS);
  for (Function &F : M)
    if (!F.isDeclaration())
      FunctionChecker(F, *Team, MayAcquire.contains(&F))
          .run(SharingClock.contains(&F));
  forgetReusedMemory(M);
  return PreservedAnalyses::none();
}

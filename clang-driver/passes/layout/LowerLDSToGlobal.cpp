//===- LowerLDSToGlobal.cpp - LDS in global memory ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LDS pointers keep their type and their value. Only what reaches memory
// through one, or converts one, is changed, so the checks need not know.
//
//===----------------------------------------------------------------------===//

#include "LowerLDSToGlobal.h"
#include "AMDGPU.h"
#include "LLVMVersion.h"
#include "omptarget-asan/Launch.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;

static bool isLDSPointer(const Value *V) {
  return V->getType()->isPointerTy() &&
         V->getType()->getPointerAddressSpace() == amdgpu::LDS;
}

namespace {

class FunctionLowering {
public:
  explicit FunctionLowering(Function &F) : F(F), B(F.getContext()) {}

  void run() {
    SmallVector<Instruction *> Original(make_pointer_range(instructions(F)));
    for (Instruction *I : Original) {
      B.SetInsertPoint(I);
      lower(*I);
    }
  }

private:
  /// LDS pointers are null when all their bits are set.
  Constant *nullOffset() { return B.getInt32(UINT32_MAX); }

  void loadTeamMemory() {
    if (TeamMemory)
      return;
    IRBuilder<> Entry(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    Type *Word = B.getInt64Ty();
    Value *First = amdgpu::createImplicitArgumentLoad(
        Entry, Word, abi::Launch::Offset + offsetof(abi::Launch, TeamMemory));
    TeamMemorySize = Entry.CreateZExt(
        amdgpu::createImplicitArgumentLoad(
            Entry, B.getInt32Ty(),
            abi::Launch::Offset + offsetof(abi::Launch, TeamMemorySize)),
        Word);
    Value *Team = Entry.CreateZExt(amdgpu::createTeamNumber(Entry), Word);
    TeamMemory = Entry.CreateIntToPtr(
        Entry.CreateAdd(First, Entry.CreateMul(Team, TeamMemorySize)),
        B.getPtrTy(amdgpu::Global));
  }

  Value *toGlobal(Value *Pointer) {
    loadTeamMemory();
    // Signed, so that a pointer before the first variable stays before it.
    return B.CreatePtrAdd(
        TeamMemory, B.CreateSExt(B.CreatePtrToInt(Pointer, B.getInt32Ty()),
                                 B.getInt64Ty()));
  }

  Value *offsetOf(Value *FlatPointer) {
    loadTeamMemory();
    return B.CreateSub(B.CreatePtrToInt(FlatPointer, B.getInt64Ty()),
                       B.CreatePtrToInt(TeamMemory, B.getInt64Ty()));
  }

  void lowerCast(AddrSpaceCastInst &Cast) {
    Value *From = Cast.getPointerOperand();
    Type *To = Cast.getType();
    if (isLDSPointer(From)) {
      Value *IsNull =
          B.CreateICmpEQ(B.CreatePtrToInt(From, B.getInt32Ty()), nullOffset());
      replace(Cast, B.CreateSelect(IsNull, Constant::getNullValue(To),
                                   B.CreateAddrSpaceCast(toGlobal(From), To)));
    } else if (isLDSPointer(&Cast)) {
      Value *Offset = B.CreateTrunc(offsetOf(From), B.getInt32Ty());
      replace(Cast, B.CreateIntToPtr(B.CreateSelect(B.CreateIsNull(From),
                                                    nullOffset(), Offset),
                                     To));
    }
  }

  void lowerBulk(MemIntrinsic &Bulk) {
    SmallVector<Type *, 3> Overloads;
    for (Use &Arg : Bulk.args()) {
      if (isLDSPointer(Arg))
        Arg.set(toGlobal(Arg));
      if (Arg->getType()->isPointerTy())
        Overloads.push_back(Arg->getType());
    }
    Overloads.push_back(Bulk.getLength()->getType());
    Bulk.setCalledFunction(
        declareIntrinsic(*F.getParent(), Bulk.getIntrinsicID(), Overloads));
  }

  /// A barrier by itself orders LDS, but not global memory.
  void fence(Instruction &Barrier) {
    SyncScope::ID Team = F.getContext().getOrInsertSyncScopeID("workgroup");
    B.CreateFence(AtomicOrdering::Release, Team);
    B.SetInsertPoint(Barrier.getNextNode());
    B.CreateFence(AtomicOrdering::Acquire, Team);
  }

  void lower(Instruction &I) {
    if (isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(I)) {
      Use &Pointer = I.getOperandUse(isa<StoreInst>(I) ? 1 : 0);
      if (isLDSPointer(Pointer))
        Pointer.set(toGlobal(Pointer));
    } else if (auto *Cast = dyn_cast<AddrSpaceCastInst>(&I)) {
      lowerCast(*Cast);
    } else if (auto *Bulk = dyn_cast<MemIntrinsic>(&I)) {
      lowerBulk(*Bulk);
    } else if (amdgpu::isLDSQuery(I)) {
      Value *Offset = offsetOf(I.getOperand(0));
      replace(I, B.CreateICmpULT(Offset, TeamMemorySize));
    } else if (amdgpu::isBarrier(I)) {
      fence(I);
    } else if (auto *Call = dyn_cast<IntrinsicInst>(&I);
               Call && !Call->isAssumeLikeIntrinsic() &&
               Call->mayReadOrWriteMemory() &&
               any_of(Call->args(), isLDSPointer)) {
      F.getContext().emitError(
          &I, "'" + Call->getCalledFunction()->getName() +
                  "' needs real LDS; use -fsanitize-address-gpu-lds=inplace");
    }
  }

  static void replace(Instruction &Old, Value *New) {
    Old.replaceAllUsesWith(New);
    Old.eraseFromParent();
  }

  Function &F;
  IRBuilder<> B;
  Value *TeamMemory = nullptr;
  Value *TeamMemorySize = nullptr;
};

} // namespace

void omptarget_asan::lowerLDSToGlobal(Module &M) {
  for (Function &F : M)
    FunctionLowering(F).run();
}

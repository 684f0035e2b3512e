//===- Hints.cpp - Refill a cache without the hook ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Hints.h"
#include "AMDGPU.h"
#include "LinearAddress.h"
#include "Versioning.h"
#include "omptarget-asan/Shadow.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace omptarget_asan;

bool omptarget_asan::isLikelyPerLane(Value &Pointer) {
  Value &Source = findUncheckedVersion(Pointer);
  auto *Load = dyn_cast<LoadInst>(&Source);
  if (!Load)
    return isa<PHINode>(Source);
  LinearAddress Place(Load->getPointerOperand(), Load->getDataLayout());
  return !Place.Indices.empty() || isLikelyPerLane(*Place.Base);
}

void omptarget_asan::takeHint(IRBuilderBase &B, const BoundsSource &Cache,
                              FixedBounds &Fixed) {
  namespace shadow = abi::shadow;
  // As in shadow::hintOffset(). The first lane's takes no vector memory.
  Value *Key = B.CreatePtrToInt(Cache.HintKey, B.getInt32Ty());
  if (Cache.SharesHint)
    Key = amdgpu::createFirstLane(B, Key);
  Value *Product = B.CreateMul(B.CreateZExt(Key, B.getInt64Ty()),
                               B.getInt64(shadow::HintFactor));
  Value *High = B.CreateTrunc(B.CreateLShr(Product, 32), B.getInt32Ty());
  // Or InstCombine would compute it in 64 bits.
  Value *Offset = amdgpu::createHidden(B, B.CreateAnd(High, shadow::HintMask));
  Value *Hint = B.CreateAlignedLoad(
      FixedVectorType::get(B.getInt64Ty(), 2),
      B.CreatePtrAdd(B.CreatePtrAdd(Fixed.shadowPointer(),
                                    B.CreateZExt(Offset, B.getInt64Ty())),
                     B.getInt64(shadow::HintsOffset)),
      Align(sizeof(abi::Range)));
  Cache.remember(B, {B.CreateExtractElement(Hint, uint64_t(0)),
                     B.CreateAdd(B.CreateExtractElement(Hint, 1),
                                 B.getInt64(shadow::HintBias))});
}

void MissStreak::takeHintIfLong(IRBuilderBase &B, FixedBounds &Fixed) const {
  if (!Cache.NumMisses)
    return;
  Instruction *Place = &*B.GetInsertPoint();
  Value *IsLong = B.CreateICmpUGE(B.CreateLoad(B.getInt32Ty(), Cache.NumMisses),
                                  B.getInt32(2));
  IRBuilder<> Then(
      SplitBlockAndInsertIfThen(IsLong, Place, /*Unreachable=*/false));
  takeHint(Then, Cache, Fixed);
  DebugLoc Location = B.getCurrentDebugLocation();
  B.SetInsertPoint(Place);
  B.SetCurrentDebugLocation(Location);
}

void MissStreak::extend(IRBuilderBase &B) const {
  if (Value *Slot = Cache.NumMisses)
    B.CreateStore(
        B.CreateAdd(B.CreateLoad(B.getInt32Ty(), Slot), B.getInt32(1)), Slot);
}

void MissStreak::end(IRBuilderBase &B) const {
  if (Cache.NumMisses)
    B.CreateStore(B.getInt32(0), Cache.NumMisses);
}

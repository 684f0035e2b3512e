//===- DynamicFrames.cpp - Redzones for automatic arrays ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Fortran's automatic arrays are allocas whose size only the running kernel
// knows. So each carries its own abi::Layout:
//
//   | Frame | Layout | Slot | redzone | array | redzone |
//
//===----------------------------------------------------------------------===//

#include "DynamicFrames.h"
#include "AMDGPU.h"
#include "Tables.h"
#include "omptarget-asan/Hooks.h"
#include "omptarget-asan/Image.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace omptarget_asan;

static constexpr uint32_t Redzone = 64;
static constexpr uint32_t LayoutOffset = sizeof(abi::Frame),
                          SlotOffset = LayoutOffset + sizeof(abi::Layout);

Value *omptarget_asan::createFrameRecord(IRBuilderBase &B, Value *Place,
                                         Value *Parent, Value *ReturnAddress,
                                         Value *Layout) {
  auto Store = [&](Value *V, uint32_t Offset) {
    B.CreateStore(V, B.CreateInBoundsPtrAdd(Place, B.getInt32(Offset)));
  };
  Value *Address = B.CreatePtrToInt(Place, B.getInt32Ty());
  Store(Parent, offsetof(abi::Frame, Parent));
  Store(B.CreateXor(Address, abi::Frame::SealKey), offsetof(abi::Frame, Seal));
  Store(ReturnAddress, offsetof(abi::Frame, ReturnAddress));
  Store(Layout, offsetof(abi::Frame, Layout));
  return Address;
}

/// Replaces \p Array, and makes its Frame the \p Innermost.
static void enclose(AllocaInst &Array, AllocaInst &Innermost) {
  IRBuilder<> B(&Array);
  Type *Int = B.getInt32Ty();
  Align Alignment = std::max(Array.getAlign(), Align(alignof(abi::Frame)));
  uint32_t Offset =
      alignTo(SlotOffset + sizeof(abi::Layout::Slot) + Redzone, Alignment);
  Value *Size = B.CreateMul(B.CreateZExtOrTrunc(Array.getArraySize(), Int),
                            B.getInt32(Array.getDataLayout().getTypeAllocSize(
                                Array.getAllocatedType())));
  Value *Whole = B.CreateAdd(Size, B.getInt32(Offset + Redzone));
  AllocaInst *Frame = B.CreateAlloca(B.getInt8Ty(), Whole, "asan.frame");
  Frame->setAlignment(Alignment);

  auto At = [&](uint32_t Place) {
    return B.CreateInBoundsPtrAdd(Frame, B.getInt32(Place));
  };
  using Slot = abi::Layout::Slot;
  B.CreateStore(B.getInt32(1),
                At(LayoutOffset + offsetof(abi::Layout, NumSlots)));
  B.CreateStore(Whole, At(LayoutOffset + offsetof(abi::Layout, Size)));
  B.CreateStore(B.getInt32(Offset), At(SlotOffset + offsetof(Slot, Offset)));
  B.CreateStore(Size, At(SlotOffset + offsetof(Slot, Size)));
  B.CreateStore(getVariableRecord(*Array.getModule(), Array),
                At(SlotOffset + offsetof(Slot, Variable)));
  B.CreateStore(
      createFrameRecord(B, Frame, B.CreateLoad(Int, &Innermost),
                        /*ReturnAddress=*/B.getInt64(0),
                        amdgpu::createFlatAddress(B, At(LayoutOffset))),
      &Innermost);

  for (User *U : make_early_inc_range(Array.users()))
    if (cast<Instruction>(U)->isLifetimeStartOrEnd())
      cast<Instruction>(U)->eraseFromParent();
  Array.replaceAllUsesWith(At(Offset));
  Array.eraseFromParent();
}

void omptarget_asan::chainDynamicAllocas(Function &F, Value *Outermost,
                                         ArrayRef<Use *> Users) {
  SmallVector<AllocaInst *> Arrays;
  SmallVector<IntrinsicInst *> Restores;
  for (Instruction &I : instructions(F)) {
    if (auto *Array = dyn_cast<AllocaInst>(&I);
        Array && !isa<Constant>(Array->getArraySize()))
      Arrays.push_back(Array);
    else if (auto *Call = dyn_cast<IntrinsicInst>(&I);
             Call && Call->getIntrinsicID() == Intrinsic::stackrestore)
      Restores.push_back(Call);
  }
  if (Arrays.empty())
    return;

  IRBuilder<> B(&F.front(), F.front().begin());
  Type *Int = B.getInt32Ty();
  AllocaInst *Innermost = B.CreateAlloca(Int);
  auto *Own = dyn_cast<Instruction>(Outermost);
  B.SetInsertPoint((Own ? Own : Innermost)->getNextNode());
  B.CreateStore(Outermost, Innermost);
  for (AllocaInst *Array : Arrays)
    enclose(*Array, *Innermost);
  // A Frame ends with the stack that it lies in.
  for (IntrinsicInst *Restore : Restores) {
    Value *Saved = Outermost;
    if (auto *Save = dyn_cast<IntrinsicInst>(Restore->getArgOperand(0)))
      Saved = IRBuilder<>(Save).CreateLoad(Int, Innermost);
    IRBuilder<>(Restore).CreateStore(Saved, Innermost);
  }
  for (Use *U : Users)
    U->set(IRBuilder<>(cast<Instruction>(U->getUser()))
               .CreateLoad(Int, Innermost));
  DominatorTree Dominators(F);
  PromoteMemToReg(Innermost, Dominators);
}

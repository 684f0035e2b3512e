//===- ScaleDynamicAllocas.cpp - Mends stacks of run-time size ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Where the stack is a buffer, as on gfx90a, its pointer counts the bytes of a
// whole wave. LLVM 22 takes that for a dynamic alloca's address, which is then
// far off. With flat scratch it counts those of one lane. LLVM still scales the
// size, so that small arrays exhaust the stack, and stacksave drops its low
// bits.
//
//===----------------------------------------------------------------------===//

#include "Passes.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace omptarget_asan;

static void divideAddress(AllocaInst &Array, unsigned Divisor) {
  IRBuilder<> B(Array.getNextNode());
  Value *Number = B.CreatePtrToInt(&Array, B.getInt32Ty());
  Array.replaceUsesWithIf(
      B.CreateIntToPtr(B.CreateUDiv(Number, B.getInt32(Divisor)),
                       Array.getType()),
      [&](Use &U) {
        return U.getUser() != Number &&
               !cast<Instruction>(U.getUser())->isLifetimeStartOrEnd();
      });
}

static void divideSize(AllocaInst &Array, unsigned Divisor) {
  IRBuilder<> B(&Array);
  Value *Bytes =
      B.CreateMul(B.CreateZExtOrTrunc(Array.getArraySize(), B.getInt32Ty()),
                  B.getInt32(Array.getDataLayout().getTypeAllocSize(
                      Array.getAllocatedType())));
  Array.setAllocatedType(B.getInt8Ty());
  Array.setOperand(0, B.CreateUDiv(B.CreateAdd(Bytes, B.getInt32(Divisor - 1)),
                                   B.getInt32(Divisor)));
}

PreservedAnalyses ScaleDynamicAllocasPass::run(Function &F,
                                               FunctionAnalysisManager &) {
  SmallVector<AllocaInst *> Arrays;
  for (Instruction &I : instructions(F))
    if (auto *Array = dyn_cast<AllocaInst>(&I);
        Array && !Array->isStaticAlloca())
      Arrays.push_back(Array);
  if (Arrays.empty())
    return PreservedAnalyses::all();

  IRBuilder<> B(&F.front(), F.front().begin());
  unsigned Lanes = amdgpu::getLaneMaskType(B)->getIntegerBitWidth();
  bool CountsLanes = !amdgpu::hasFlatScratch(F);
  for (AllocaInst *Array : Arrays) {
    if (CountsLanes)
      divideAddress(*Array, Lanes);
    else
      divideSize(*Array, Lanes);
  }
  // What stacksave drops is zero from here on.
  if (!CountsLanes)
    B.CreateStackRestore(B.CreatePtrAdd(B.CreateStackSave(), B.getInt32(1)));
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

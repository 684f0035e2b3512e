//===- RestoreLoopBarriers.cpp - The barrier that ends `do` ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Flang 22 compiles every worksharing loop for the device as if it said
// `nowait`. A loop that fortran::MarkNowaitLoopsPass has not seen gets its
// barrier even if it does say so.
//
//===----------------------------------------------------------------------===//

#include "DeviceRuntime.h"
#include "Passes.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace omptarget_asan;

/// Whether the end of a parallel region follows at once, and serves as well.
static bool endsRegion(const CallBase &Loop) {
  if (!Loop.getFunction()->getName().contains("..omp_par"))
    return false;
  auto Matters = [](const Instruction &I) { return I.mayReadOrWriteMemory(); };
  const BasicBlock *Block = Loop.getParent();
  return std::none_of(std::next(Loop.getIterator()), Block->end(), Matters) &&
         all_of(successors(Block), [&](const BasicBlock *Next) {
           return all_of(depth_first(Next), [&](const BasicBlock *Later) {
             return none_of(*Later, Matters);
           });
         });
}

PreservedAnalyses RestoreLoopBarriersPass::run(Module &M,
                                               ModuleAnalysisManager &) {
  constexpr unsigned IdentOperand = 0, NumThreadsOperand = 4;
  SmallVector<CallBase *> Loops;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call && runsLoop(*Call) && !Call->hasFnAttr(NowaitAttribute) &&
          !endsRegion(*Call))
        Loops.push_back(Call);

  for (CallBase *Loop : Loops) {
    // A nested region has one thread, and the others need not come by.
    IRBuilder<> B(Loop->getNextNode());
    Value *Threads = Loop->getArgOperand(NumThreadsOperand);
    B.SetInsertPoint(SplitBlockAndInsertIfThen(
        B.CreateICmpUGT(Threads, ConstantInt::get(Threads->getType(), 1)),
        B.GetInsertPoint(), /*Unreachable=*/false));
    B.SetCurrentDebugLocation(Loop->getDebugLoc());
    B.CreateCall(M.getFunction("__kmpc_barrier"),
                 {Loop->getArgOperand(IdentOperand), B.getInt32(0)});
  }
  return Loops.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}

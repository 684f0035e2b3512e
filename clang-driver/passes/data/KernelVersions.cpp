//===- KernelVersions.cpp - A kernel's code for each launch ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   if (Doubt > None) {
//     if (Doubt > Stores) { code with all checks; end; }
//     code that checks stores; end;
//   }
//   code that trusts the buffers;
//
// All waves of a launch choose alike, so they still meet at the same barriers.
// The code generator would spend a dozen instructions on an `else`.
//
//===----------------------------------------------------------------------===//

#include "KernelVersions.h"
#include "AMDGPU.h"
#include "DevicePlan.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::data;
using abi::data::Doubt;

#define DEBUG_TYPE "asan-gpu-data"

ALWAYS_ENABLED_STATISTIC(NumVersions, "Copies of kernels' code");

/// In instructions. A larger kernel has no version for Doubt::Stores, which
/// would take long to compile and is seldom run.
static constexpr unsigned MaxSizeForThreeVersions = 4000;

static bool reachesBuffers(const Access &A) {
  std::optional<AccessPlan> Plan = AccessPlan::of(A);
  return Plan && Plan->ReachesBuffers;
}

KernelVersions::KernelVersions(Function &F)
    : Kernel(F), DoubtingEntry(&F.front()) {}

void KernelVersions::add() {
  SmallVector<Access> Accesses = collectAccesses(Kernel);
  erase_if(Accesses, [](const Access &A) { return !reachesBuffers(A); });
  if (Accesses.empty())
    return;
  SmallVector<Doubt, 2> Versions = {Doubt::None};
  if (any_of(Accesses,
             [](const Access &A) { return A.Kind == Access::Write; }) &&
      Kernel.getInstructionCount() <= MaxSizeForThreeVersions)
    Versions.push_back(Doubt::Stores);

  BasicBlock &Entry = Kernel.front();
  DoubtingEntry = Entry.splitBasicBlock(Entry.getFirstNonPHIOrDbgOrAlloca());
  SmallVector<BasicBlock *> Original(make_pointer_range(drop_begin(Kernel)));
  Entry.getTerminator()->eraseFromParent();
  IRBuilder<> B(&Entry);
  Value *Given = amdgpu::createImplicitArgumentLoad(B, B.getInt32Ty(),
                                                    abi::data::DoubtOffset);

  SmallVector<SmallVector<BasicBlock *>, 3> Code;
  for (Doubt Version : Versions) {
    ValueToValueMapTy Map;
    SmallVector<BasicBlock *> &Blocks = Code.emplace_back();
    for (BasicBlock *Block : Original) {
      BasicBlock *Copy = CloneBasicBlock(
          Block, Map, Version == Doubt::None ? ".valid" : ".first", &Kernel);
      Map[Block] = Blocks.emplace_back(Copy);
      Copies[Copy] = Version;
    }
    remapInstructionsInBlocks(Blocks, Map);
    BasicBlock *Otherwise = BasicBlock::Create(B.getContext(), "", &Kernel);
    B.CreateCondBr(B.CreateICmpULE(Given, B.getInt32(uint32_t(Version))),
                   Blocks.front(), Otherwise);
    B.SetInsertPoint(Otherwise);
    // Or SimplifyCFG would make a switch of the tests.
    Given = amdgpu::createFirstLane(B, Given);
    ++NumVersions;
  }
  B.CreateBr(DoubtingEntry);
  Code.push_back(Original);
  for (auto [Outer, Inner] : zip(Code, drop_begin(Code)))
    amdgpu::endBefore(Inner, *Outer.front());
}

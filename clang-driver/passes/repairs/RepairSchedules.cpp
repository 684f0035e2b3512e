//===- RepairSchedules.cpp - Fixes LLVM 19's dynamic schedules ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// For schedule(dynamic) and schedule(guided), a team's first thread allocates
// and later frees an array of trackers. The barriers around that are wrong in
// three ways, and each ends in a use after free that is no fault of the user's:
//
//   - Only threads that find no array wait for it, so a late wave skips a
//     barrier, and is one behind from then on.
//   - Each thread reads its entry once more while the first frees the array.
//   - They are the hardware's. In a generic-mode kernel those also release the
//     main thread, which leaves the region and frees the variables it shares.
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "Passes.h"
#include "Tracing.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace omptarget_asan;

#define DEBUG_TYPE "asan-gpu-repair-schedules"

ALWAYS_ENABLED_STATISTIC(NumBegins,
                         "Functions repaired that begin a dynamic schedule");
ALWAYS_ENABLED_STATISTIC(NumEnds,
                         "Functions repaired that end a dynamic schedule");

namespace {

/// The parts of the device runtime that the repair needs.
struct Runtime {
  void repairBegin(Function &F) const;
  void repairEnd(Function &F) const;
  void createTeamBarrier(Instruction *Before) const;
  void replaceBarrier(Instruction *Barrier) const;

  GlobalVariable *Array;
  Function *IsSPMD;
  Function *HardwareBarrier;
  Function *TeamBarrier;
};

} // namespace

/// In SPMD mode it stays the hardware's, as nested loops rely on that.
void Runtime::createTeamBarrier(Instruction *Before) const {
  IRBuilder<> B(Before);
  Instruction *InSPMDMode, *InGenericMode;
  SplitBlockAndInsertIfThenElse(B.CreateIsNotNull(B.CreateCall(IsSPMD)), Before,
                                &InSPMDMode, &InGenericMode);
  Value *Unused[] = {Constant::getNullValue(B.getPtrTy()), B.getInt32(0)};
  IRBuilder<>(InSPMDMode).CreateCall(HardwareBarrier, Unused);
  IRBuilder<>(InGenericMode).CreateCall(TeamBarrier, Unused);
}

void Runtime::replaceBarrier(Instruction *Barrier) const {
  createTeamBarrier(Barrier);
  Barrier->eraseFromParent();
}

void Runtime::repairBegin(Function &F) const {
  using namespace PatternMatch;
  BasicBlock *IfMissing, *IfPresent;
  if (!match(F.getEntryBlock().getTerminator(),
             m_Br(m_SpecificICmp(ICmpInst::ICMP_EQ, m_Load(m_Specific(Array)),
                                 m_Zero()),
                  IfMissing, IfPresent)))
    return;

  // The barrier that waits for the array is the one before it is read again.
  for (Instruction &I : instructions(F)) {
    if (amdgpu::isBarrier(I) &&
        any_of(make_range(I.getIterator(), I.getParent()->end()),
               [&](Instruction &Next) {
                 return match(&Next, m_Load(m_Specific(Array)));
               })) {
      replaceBarrier(&I);
      // Every thread finds the array missing before it is allocated.
      createTeamBarrier(&*IfMissing->getFirstNonPHIIt());
      ++NumBegins;
      return;
    }
  }
}

void Runtime::repairEnd(Function &F) const {
  SmallVector<Instruction *, 2> Barriers;
  for (Instruction &I : instructions(F))
    if (amdgpu::isBarrier(I))
      Barriers.push_back(&I);
  if (Barriers.size() != 2)
    return;
  // That last read follows the first barrier, in the same block.
  createTeamBarrier(Barriers[0]->getParent()->getTerminator());
  for (Instruction *Barrier : Barriers)
    replaceBarrier(Barrier);
  ++NumEnds;
}

PreservedAnalyses RepairSchedulesPass::run(Module &M, ModuleAnalysisManager &) {
  Runtime R = {M.getNamedGlobal("_ZL9ThreadDST"),
               M.getFunction("__kmpc_is_spmd_exec_mode"),
               M.getFunction("__kmpc_barrier_simple_spmd"),
               M.getFunction("__kmpc_barrier")};
  if (!R.Array || !R.IsSPMD || !R.HardwareBarrier || !R.TeamBarrier)
    return PreservedAnalyses::all();

  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    if (F.getName().starts_with("__kmpc_dispatch_init_"))
      R.repairBegin(F);
    else if (F.getName() == "__kmpc_dispatch_deinit")
      R.repairEnd(F);
  }
  return PreservedAnalyses::none();
}

//===- LayOutLDS.cpp - Redzones for LDS variables -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LDSLayout.h"
#include "LowerLDSToGlobal.h"
#include "Marks.h"
#include "Passes.h"
#include "Tables.h"
#include "Tracing.h"
#include "omptarget-asan/Image.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;

#define DEBUG_TYPE "asan-gpu-lay-out-lds"

ALWAYS_ENABLED_STATISTIC(NumMovedKernels,
                         "Kernels whose LDS is in global memory");

static void emitKernelInfo(Module &M, const LDSLayout &Layout,
                           bool UsesTeamMemory) {
  IRBuilder<> B(M.getContext());
  for (auto [Index, Kernel] : enumerate(Layout.kernels()))
    exportTable(
        M,
        ConstantStruct::getAnon(
            {B.getInt32(UsesTeamMemory),
             B.getInt32(
                 Kernel->getFnAttributeAsParsedInteger(StackReserveAttribute)),
             getLayout(M, Layout.variablesOf(Index), Layout.sizeOf(Index))}),
        Kernel->getName() + abi::KernelInfo::Suffix);
}

PreservedAnalyses LayOutLDSPass::run(Module &M, ModuleAnalysisManager &) {
  LDSLayout Layout(M);
  LDSMode Mode = ldsModeOf(M);
  bool Fits = Layout.place(/*WithRedzones=*/true);
  bool UsesTeamMemory =
      Mode == LDSMode::Global || (Mode == LDSMode::Auto && !Fits);
  // Accesses that name their variable are checked even without redzones.
  if (!Fits && !UsesTeamMemory)
    Layout.place(/*WithRedzones=*/false);

  for (auto [Index, Kernel] : enumerate(Layout.kernels()))
    ASAN_TRACE(Kernel->getName() << ": " << Layout.sizeOf(Index) << " bytes");
  emitKernelInfo(M, Layout, UsesTeamMemory);
  if (UsesTeamMemory) {
    NumMovedKernels += Layout.kernels().size();
    Layout.replaceWithOffsets();
    lowerLDSToGlobal(M);
  } else {
    Layout.fixAddresses();
  }
  return PreservedAnalyses::none();
}

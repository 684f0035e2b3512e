//===- DescribeImage.cpp - Tells the plugin of a checked image ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "Accesses.h"
#include "Marks.h"
#include "PadGlobals.h"
#include "Passes.h"
#include "Tables.h"
#include "Tracing.h"
#include "omptarget-asan/Hooks.h"
#include "omptarget-asan/Image.h"
#include "omptarget-asan/Version.h"
#include "llvm/Analysis/AssumeBundleQueries.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace omptarget_asan;

#define DEBUG_TYPE "asan-gpu-describe-image"

ALWAYS_ENABLED_STATISTIC(NumGlobals, "Global variables with redzones");

/// Whether \p F claims that a pointer is aligned more than any buffer must be.
static bool assumesAlignment(Function &F) {
  auto IsLarge = [](Align A) { return A > abi::BufferAlignment; };
  auto IsClaimed = [&](const Value &V) {
    return V.getType()->isPointerTy() && !isa<AllocaInst>(V) &&
           IsLarge(V.getPointerAlignment(F.getDataLayout()));
  };
  return any_of(F.args(), IsClaimed) ||
         any_of(instructions(F), [&](Instruction &I) {
           if (auto *Assume = dyn_cast<AssumeInst>(&I))
             return any_of(Assume->bundle_op_infos(), [&](const auto &Bundle) {
               RetainedKnowledge Known =
                   getKnowledgeFromBundle(*Assume, Bundle);
               return Known.AttrKind == Attribute::Alignment &&
                      Known.ArgValue > abi::BufferAlignment;
             });
           return IsClaimed(I) || any_of(accessesOf(I), [&](const Access &A) {
                    return IsLarge(A.Alignment) &&
                           !isa<AllocaInst, Constant>(
                               getUnderlyingObject(A.Pointer->get()));
                  });
         });
}

static uint32_t featuresOf(Module &M) {
  auto Calls = [&](StringRef Name) {
    const Function *F = M.getFunction(Name);
    return F && !F->use_empty();
  };
  uint32_t Features = 0;
  if (Calls(abi::hook::Allocate) || Calls(abi::hook::Free))
    Features |= abi::ImageInfo::UsesHeap;
  if (Features & abi::ImageInfo::UsesHeap && M.getModuleFlag(NoMallocFlag))
    Features |= abi::ImageInfo::OnlyRuntimeAllocates;
  if (Calls("__asan_poison_memory_region") ||
      Calls("__asan_poison_intra_object_redzone") ||
      Calls("__asan_register_globals"))
    Features |= abi::ImageInfo::UsesPoison;
  if (amdgpu::mayUseXnack(M))
    Features |= abi::ImageInfo::ReadsHostShadow;
  if (any_of(M, assumesAlignment))
    Features |= abi::ImageInfo::AssumesAlignment;
  return Features;
}

PreservedAnalyses DescribeImagePass::run(Module &M, ModuleAnalysisManager &) {
  SmallVector<Constant *> Globals = padGlobals(M);
  NumGlobals += Globals.size();
  IRBuilder<> B(M.getContext());
  SmallVector<Constant *> Fields = {B.getInt32(abi::Version),
                                    B.getInt32(featuresOf(M)),
                                    B.getInt64(Globals.size())};
  append_range(Fields, Globals);
  exportTable(M, ConstantStruct::getAnon(Fields), abi::ImageInfoName);
  return PreservedAnalyses::none();
}

//===- DescribeImage.cpp - Tells the plugin of a checked image ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "Marks.h"
#include "PadGlobals.h"
#include "Passes.h"
#include "Tables.h"
#include "Tracing.h"
#include "omptarget-asan/Hooks.h"
#include "omptarget-asan/Image.h"
#include "omptarget-asan/Version.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace omptarget_asan;

#define DEBUG_TYPE "asan-gpu-describe-image"

ALWAYS_ENABLED_STATISTIC(NumGlobals, "Global variables with redzones");

static uint32_t featuresOf(const Module &M) {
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

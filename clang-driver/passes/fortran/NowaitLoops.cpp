//===- NowaitLoops.cpp - Which loops say `nowait` -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Only the host's version of a target region shows it, by a missing barrier.
// The host's module lists the lines of those loops, and the device's
// compilation reads them there.
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "DeviceRuntime.h"
#include "FortranPasses.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"
#include <set>

using namespace llvm;
using namespace omptarget_asan;

static cl::opt<std::string>
    HostFile("omptarget-asan-host-module",
             cl::desc("The bitcode that Flang has made for the host"));

static constexpr StringLiteral ListName = "omptarget_asan.nowait";

using Places = std::set<std::string>;

static std::string placeOf(const Instruction &I) {
  const DILocation *Place = I.getDebugLoc();
  return Place && Place->getLine()
             ? (Place->getFilename() + ":" + Twine(Place->getLine())).str()
             : "";
}

static void listOnHost(Module &M) {
  Places Loops, Barriers = {""};
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (callsRuntime(I, "__kmpc_for_static_init") ||
          callsRuntime(I, "__kmpc_dispatch_init"))
        Loops.insert(placeOf(I));
      else if (callsRuntime(I, "__kmpc_barrier"))
        Barriers.insert(placeOf(I));
  for (const std::string &Place : set_difference(Loops, Barriers))
    M.getOrInsertNamedMetadata(ListName)->addOperand(
        MDNode::get(M.getContext(), MDString::get(M.getContext(), Place)));
}

/// Under -save-temps and the like there may be no such module, and no list.
static Places readList() {
  ErrorOr<std::unique_ptr<MemoryBuffer>> File = MemoryBuffer::getFile(HostFile);
  LLVMContext Context;
  std::optional<std::unique_ptr<Module>> Host =
      File ? expectedToOptional(getLazyBitcodeModule(**File, Context))
           : std::nullopt;
  Places Listed;
  if (NamedMDNode *List = Host ? (*Host)->getNamedMetadata(ListName) : nullptr)
    for (const MDNode *Entry : List->operands())
      Listed.insert(cast<MDString>(Entry->getOperand(0))->getString().str());
  return Listed;
}

PreservedAnalyses fortran::MarkNowaitLoopsPass::run(Module &M,
                                                    ModuleAnalysisManager &) {
  if (!amdgpu::isTargetOf(M)) {
    listOnHost(M);
    return PreservedAnalyses::all();
  }
  Places Listed = readList();
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call && runsLoop(*Call) && Listed.count(placeOf(I)))
        Call->addFnAttr(Attribute::get(M.getContext(), NowaitAttribute));
  return PreservedAnalyses::all();
}

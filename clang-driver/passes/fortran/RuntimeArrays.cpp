//===- RuntimeArrays.cpp - What Flang's runtime uses ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "RuntimeArrays.h"
#include "FortranPasses.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::fortran;
using abi::ArrayUse;

namespace {
struct Routine {
  /// Of its entry points' names, after "_FortranA".
  StringLiteral Prefix;
  /// How it uses its first array, and how the next.
  ArrayUse First, Second;
  /// With more arrays than these it has a mask, and may skip elements.
  unsigned NumArrays;
};
} // namespace

static constexpr ArrayUse Write = ArrayUse::Write, Copy = ArrayUse::Copy,
                          Compute = ArrayUse::Compute;

// A result is passed first, and is not allocated yet.
static constexpr Routine Routines[] = {
    {"Assign", Write, Copy, 2},
    {"CopyInAssign", Write, Copy, 2},
    {"CopyOutAssign", Write, Copy, 2},
    {"RandomNumber", Write, Write, 1},
    {"ioInputDescriptor", Write, Write, 1},
    {"ioOutputDescriptor", Compute, Compute, 1},
    {"Transpose", Write, Copy, 2},
    {"Matmul", Write, Compute, 3},
    {"DotProduct", Compute, Compute, 2},
    {"SumDim", Write, Compute, 2},
    {"MaxvalDim", Write, Compute, 2},
    {"MinvalDim", Write, Compute, 2},
    {"Maxloc", Write, Compute, 2},
    {"Minloc", Write, Compute, 2},
    {"Sum", Compute, Compute, 1},
    {"Product", Compute, Compute, 1},
    {"Maxval", Compute, Compute, 1},
    {"Minval", Compute, Compute, 1},
    {"Norm2", Compute, Compute, 1},
    {"Count", Compute, Compute, 1}};

static bool pointsToDescriptor(const Value *Pointer) {
  Pointer = Pointer->stripPointerCasts();
  if (const auto *Alloca = dyn_cast<AllocaInst>(Pointer))
    return isDescriptor(Alloca->getAllocatedType());
  if (const auto *Global = dyn_cast<GlobalVariable>(Pointer))
    return !Global->isConstant();
  // The others are a source file's name, an absent mask and an I/O cookie.
  return Pointer->getType()->isPointerTy() && !isa<Constant, CallBase>(Pointer);
}

SmallVector<RuntimeArray, 3> fortran::arraysUsedBy(const CallBase &Call) {
  StringRef Name = Call.getCalledOperand()->getName();
  if (!Name.consume_front("_FortranA"))
    return {};
  const Routine *Found = find_if(
      Routines, [&](const Routine &R) { return Name.starts_with(R.Prefix); });
  if (Found == std::end(Routines))
    return {};
  SmallVector<RuntimeArray, 3> Arrays;
  for (Value *Argument : drop_begin(Call.args(), Name.starts_with("io")))
    if (pointsToDescriptor(Argument))
      Arrays.insert(Arrays.begin(),
                    {Argument, Arrays.empty() ? Found->First : Found->Second});
  if (Arrays.size() > Found->NumArrays)
    return {};
  return Arrays;
}

PreservedAnalyses CheckRuntimeArraysPass::run(Function &F,
                                              FunctionAnalysisManager &) {
  if (!F.hasFnAttribute(Attribute::SanitizeAddress))
    return PreservedAnalyses::all();
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    // Our own print has checks.
    if (!Call || Call->getCalledOperand()->getName().starts_with("_FortranAio"))
      continue;
    IRBuilder<> B(Call);
    for (auto [Descriptor, Use] : arraysUsedBy(*Call))
      B.CreateCall(F.getParent()->getOrInsertFunction(
                       abi::fortran_hook::CheckArray, B.getVoidTy(),
                       B.getPtrTy(), B.getInt32Ty()),
                   {Descriptor, B.getInt32(uint32_t(Use))});
  }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

//===- FortranArrays.cpp - What Flang's runtime uses ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Array assignment, I/O and most intrinsics run in Flang's runtime, which has
// no checks, and is given a descriptor in place of the array.
//
//===----------------------------------------------------------------------===//

#include "DataPasses.h"
#include "HostBoundary.h"
#include "fortran/FortranPasses.h"
#include "omptarget-asan/Descriptor.h"

using namespace llvm;
using namespace omptarget_asan;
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
  if (const auto *Alloca = dyn_cast<AllocaInst>(Pointer))
    return fortran::isDescriptor(Alloca->getAllocatedType());
  if (const auto *Global = dyn_cast<GlobalVariable>(Pointer))
    return !Global->isConstant();
  // The others are a source file's name, an absent mask and an I/O cookie.
  return Pointer->getType()->isPointerTy() && !isa<Constant, CallBase>(Pointer);
}

bool data::watchFortranArrays(CallBase &Call, const HostWatch &Watch) {
  StringRef Name = Call.getCalledOperand()->getName();
  if (!Name.consume_front("_FortranA"))
    return false;
  const Routine *Found = find_if(
      Routines, [&](const Routine &R) { return Name.starts_with(R.Prefix); });
  if (Found == std::end(Routines))
    return false;
  SmallVector<Value *, 3> Arrays;
  copy_if(drop_begin(Call.args(), Name.starts_with("io")),
          std::back_inserter(Arrays), pointsToDescriptor);
  if (Arrays.size() > Found->NumArrays)
    return false;

  IRBuilder<> B(&Call);
  HostWatch::enterIf(B, Watch.createIsAttached(B));
  // Reads come first, since both arrays of an assignment may be one.
  for (size_t Index = Arrays.size(); Index--;)
    if (ArrayUse Use = Index ? Found->Second : Found->First;
        Use == Write || checksReads(*Call.getCaller()))
      HostWatch::createHookCall(B, abi::fortran_hook::UseArray, B.getVoidTy(),
                                {Arrays[Index], B.getInt32(uint32_t(Use))});
  return true;
}

//===- RuntimeCalls.cpp - Flang's runtime on the device -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "Calls.h"
#include "FortranPasses.h"
#include "omptarget-asan/Print.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace omptarget_asan;

PreservedAnalyses fortran::BufferOutputPass::run(Module &M,
                                                 ModuleAnalysisManager &) {
  SmallVector<CallInst *> Calls =
      directCallsOf(M.getFunction("_FortranAioBeginExternalListOutput"));
  DenseMap<Function *, Value *> Lines;
  for (CallInst *Call : Calls) {
    // Fortran allows no output within an output statement.
    Function *F = Call->getFunction();
    Value *&Line = Lines[F];
    if (!Line) {
      IRBuilder<> B(&F->front(), F->front().begin());
      Line = B.CreateAddrSpaceCast(
          B.CreateAlloca(
              ArrayType::get(B.getInt64Ty(), abi::FortranLineSize / 8), nullptr,
              ".omp.line"),
          B.getPtrTy());
    }
    // In place of the source file's name.
    Call->setArgOperand(1, Line);
  }
  return Calls.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}

/// What a program does to need the entry point "_FortranA<Name>". Empty for the
/// later calls of an I/O statement.
static std::string causeOf(StringRef Name) {
  if (!Name.consume_front("io"))
    return StringSwitch<std::string>(Name)
        .StartsWith("Random", "random_number or random_seed")
        .StartsWith("SystemClock", "system_clock")
        .Case("CpuTime", "cpu_time")
        .Case("DateAndTime", "date_and_time")
        .StartsWith("Pause", "a pause statement")
        .Default(formatv("the operation '{0}' of Flang's runtime", Name));
  if (Name.ends_with("putDerivedType") || Name.ends_with("putNamelist"))
    return "I/O of a derived type or a namelist";
  if (!Name.consume_front("Begin"))
    return "";
  return StringSwitch<std::string>(Name)
      .StartsWith("Internal", "I/O on a character variable")
      .EndsWith("Input", "a read statement")
      .Case("ExternalFormattedOutput",
            "output with a format, unlike 'print *',")
      .Default("I/O on files");
}

PreservedAnalyses fortran::RefuseUnsupportedPass::run(Module &M,
                                                      ModuleAnalysisManager &) {
  StringSet<> Said;
  for (Function &F : M) {
    StringRef Name = F.getName();
    if (!F.isDeclaration() || !Name.consume_front("_FortranA"))
      continue;
    std::string Cause = causeOf(Name);
    for (CallInst *Call :
         Cause.empty() ? SmallVector<CallInst *>() : directCallsOf(&F)) {
      std::string Place = ("in " + Call->getFunction()->getName()).str();
      if (const DILocation *Line = Call->getDebugLoc())
        Place = formatv("{0}:{1}", Line->getFilename(), Line->getLine());
      if (std::string Message =
              formatv("{0}: {1} is not supported on the GPU; move it out of "
                      "the device code",
                      Place, Cause);
          Said.insert(Message).second)
        M.getContext().emitError(Message);
    }
  }
  return PreservedAnalyses::all();
}

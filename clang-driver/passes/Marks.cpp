//===- Marks.cpp - What a compiled file tells the link --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Marks.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace omptarget_asan;

static constexpr uint32_t FormatVersion = 1;
static constexpr StringLiteral FormatFlag = "omptarget-asan";
static constexpr StringLiteral InstrumentedAttribute = "omptarget-asan";
static constexpr StringLiteral LDSFlag = "omptarget-asan-lds";

static cl::opt<LDSMode> LDSOption(
    "omptarget-asan-lds", cl::desc("Where checked LDS variables live"),
    cl::init(LDSMode::Auto),
    cl::values(clEnumValN(LDSMode::Auto, "auto",
                          "In LDS if their redzones fit"),
               clEnumValN(LDSMode::InPlace, "inplace", "In LDS"),
               clEnumValN(LDSMode::Global, "global", "In global memory")));

static uint32_t flagOf(const Module &M, StringRef Name) {
  auto *Value = mdconst::extract_or_null<ConstantInt>(M.getModuleFlag(Name));
  return Value ? Value->getZExtValue() : 0;
}

void omptarget_asan::markChecked(Module &M) {
  M.addModuleFlag(Module::Max, FormatFlag, FormatVersion);
  M.addModuleFlag(Module::Max, LDSFlag, uint32_t(LDSOption.getValue()));
}

bool omptarget_asan::isChecked(const Module &M) {
  return flagOf(M, FormatFlag);
}

bool omptarget_asan::isInstrumented(const Function &F) {
  return !F.isDeclaration() && F.hasFnAttribute(InstrumentedAttribute) &&
         !F.hasFnAttribute(Attribute::DisableSanitizerInstrumentation);
}

void omptarget_asan::markInstrumented(Function &F) {
  F.addFnAttr(InstrumentedAttribute);
}

void omptarget_asan::verifyMarks(Module &M) {
  if (uint32_t Version = flagOf(M, FormatFlag); Version > FormatVersion)
    M.getContext().emitError(
        "an input was compiled by a newer omptarget-asan (object format " +
        Twine(Version) + "); link with that release");
}

LDSMode omptarget_asan::ldsModeOf(const Module &M) {
  return LDSOption.getNumOccurrences() ? LDSOption
                                       : LDSMode(flagOf(M, LDSFlag));
}

//===- NameVariables.cpp - Names for Flang's allocas ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The passes that follow take an alloca's name for its variable's, and one that
// begins with ".omp" for the compiler's own.
//
//===----------------------------------------------------------------------===//

#include "FortranPasses.h"
#include "Labels.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;

static bool isArray(const AllocaInst &Alloca) {
  return Alloca.isArrayAllocation() || Alloca.getAllocatedType()->isArrayTy();
}

static std::pair<unsigned, unsigned> placeOf(const DebugLoc &Place) {
  return {Place.getLine(), Place.getCol()};
}

/// The variables that are declared at each line and column. The body of a loop
/// may declare what the function around it allocates.
using Declarations =
    DenseMap<std::pair<unsigned, unsigned>, const DILocalVariable *>;

static void nameVariables(Function &F, const Declarations &ByPlace) {
  DenseMap<const Value *, const DILocalVariable *> ByAddress;
  for (Instruction &I : instructions(F))
    for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
      if (Record.isDbgDeclare() && Record.getAddress())
        ByAddress[Record.getAddress()->stripPointerCasts()] =
            Record.getVariable();

  for (Instruction &I : instructions(F)) {
    auto *Alloca = dyn_cast<AllocaInst>(&I);
    if (!Alloca)
      continue;
    const DILocalVariable *Variable = ByAddress.lookup(Alloca);
    // A private array is declared through a descriptor, but at the same place.
    if (!Variable && isArray(*Alloca) && Alloca->getDebugLoc())
      Variable = ByPlace.lookup(placeOf(Alloca->getDebugLoc()));
    if (Variable && !fortran::isDescriptor(Alloca->getAllocatedType())) {
      Alloca->setName(Variable->getName());
      if (isArray(*Alloca))
        setLabel(*Alloca, {abi::Storage::Stack, Variable->getName().str(),
                           Variable->getFilename().str(), Variable->getLine()});
    } else if (!ByAddress.empty() || !isArray(*Alloca)) {
      Alloca->setName(".omp.temporary");
    }
  }
}

PreservedAnalyses fortran::NameVariablesPass::run(Module &M,
                                                  ModuleAnalysisManager &) {
  Declarations ByPlace;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
        if (Record.getDebugLoc().getLine() == Record.getVariable()->getLine())
          ByPlace[placeOf(Record.getDebugLoc())] = Record.getVariable();
  for (Function &F : M)
    nameVariables(F, ByPlace);
  return PreservedAnalyses::all();
}

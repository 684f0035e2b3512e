//===- RequestChecks.cpp - Clang's part in sanitizing ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DeviceRuntime.h"
#include "FortranPasses.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SpecialCaseList.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;
using namespace omptarget_asan;

namespace {
enum class Request { None, Repair, Describe, Sanitize };
} // namespace

static cl::opt<Request> Requested(
    "omptarget-asan-flang", cl::desc("The front end is Flang"),
    cl::values(
        clEnumValN(Request::Repair, "repair", "Only repair its device code"),
        clEnumValN(Request::Describe, "describe", "Describe its directives"),
        clEnumValN(Request::Sanitize, "sanitize", "Check its code too")));

static cl::opt<bool> Unoptimized("omptarget-asan-unoptimized",
                                 cl::desc("Flang's -O1 stands in for -O0"));

static cl::list<std::string>
    Ignorelists("omptarget-asan-ignorelist",
                cl::desc("A sanitizer ignorelist for Flang's code"));

bool fortran::isFrontEnd() { return Requested != Request::None; }
bool fortran::isSanitized() { return Requested == Request::Sanitize; }
bool fortran::isOnlyRepaired() { return Requested == Request::Repair; }
bool fortran::isUnoptimized() { return Unoptimized; }

bool fortran::isRuntimeName(StringRef Name) {
  return Name.starts_with("_FortranA");
}

bool fortran::isDescriptor(const Type *Ty) {
  constexpr unsigned Widths[] = {64, 32, 8, 8, 8, 8};
  const auto *Record = dyn_cast<StructType>(Ty);
  return Record && Record->isLiteral() &&
         Record->getNumElements() > std::size(Widths) &&
         Record->getElementType(0)->isPointerTy() &&
         all_of(zip(Record->elements().drop_front(), Widths), [](auto Field) {
           return std::get<0>(Field)->isIntegerTy(std::get<1>(Field));
         });
}

PreservedAnalyses fortran::RequestChecksPass::run(Module &M,
                                                  ModuleAnalysisManager &) {
  std::unique_ptr<SpecialCaseList> List = SpecialCaseList::createOrDie(
      {Ignorelists.begin(), Ignorelists.end()}, *vfs::getRealFileSystem());
  auto IsListed = [&](StringRef Kind, StringRef Name) {
    return List->inSection("address", Kind, Name);
  };
  auto IsIgnored = [&](StringRef Kind, const GlobalValue &Symbol,
                       const auto *Source) {
    return IsListed(Kind, Symbol.getName()) ||
           (Source && (IsListed(Kind, Source->getName()) ||
                       IsListed("src", Source->getFilename()) ||
                       IsListed("src", (Source->getDirectory() + "/" +
                                        Source->getFilename())
                                           .str())));
  };

  for (Function &F : M)
    if (!F.isDeclaration() && !isLibraryEntry(F) &&
        !IsIgnored("fun", F, F.getSubprogram()))
      F.addFnAttr(Attribute::SanitizeAddress);

  for (GlobalVariable &Global : M.globals()) {
    SmallVector<DIGlobalVariableExpression *, 1> Described;
    Global.getDebugInfo(Described);
    // Flang's tables of types and its literals are no variables of the program.
    if (Global.hasLinkOnceLinkage() ||
        IsIgnored("global", Global,
                  Described.empty() ? nullptr : Described[0]->getVariable()))
      Global.setNoSanitizeMetadata();
  }
  return PreservedAnalyses::none();
}

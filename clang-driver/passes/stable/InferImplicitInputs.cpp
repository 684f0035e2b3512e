//===- InferImplicitInputs.cpp - What each function is passed -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The target infers this before LLVM's ASan pass runs. By then it has given
// every checked kernel a hostcall buffer, and has promised that the hooks need
// nothing else, not even the thread's number.
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "DeviceRuntime.h"
#include "Marks.h"
#include "StablePasses.h"
#include "llvm/IR/Module.h"
#include <deque>

using namespace llvm;
using namespace omptarget_asan;

namespace {

/// While this exists, the attributor looks into a function that it would skip.
/// That is sound because all copies of an ODR function do the same.
class Disclosure {
public:
  explicit Disclosure(Function &F) : Handle(&F), Linkage(F.getLinkage()) {
    for (Attribute::AttrKind Kind :
         {Attribute::OptimizeNone, Attribute::NoBuiltin}) {
      if (F.hasFnAttribute(Kind))
        Removed.push_back(Kind);
      F.removeFnAttr(Kind);
    }
    if (F.hasWeakODRLinkage() || F.hasLinkOnceODRLinkage())
      F.setLinkage(GlobalValue::ExternalLinkage);
  }
  Disclosure(const Disclosure &) = delete;

  ~Disclosure() {
    // The attributor deletes dead functions.
    if (auto *F = cast_or_null<Function>(Handle)) {
      F->setLinkage(Linkage);
      for (Attribute::AttrKind Kind : Removed)
        F->addFnAttr(Kind);
    }
  }

private:
  WeakVH Handle;
  GlobalValue::LinkageTypes Linkage;
  SmallVector<Attribute::AttrKind, 2> Removed;
};

} // namespace

static bool mayUseHostcall(const Function &F) {
  if (!F.isDeclaration())
    return amdgpu::mayLoadHostcallPointer(F);
  return !F.use_empty() && !F.isIntrinsic() && !isStableHook(F);
}

PreservedAnalyses InferImplicitInputsPass::run(Module &M,
                                               ModuleAnalysisManager &AM) {
  // The link's own checks settle the matter for a module that has any.
  if (!isCheckedPerFile(M) || isChecked(M))
    return PreservedAnalyses::all();

  // The attributor gives up at an indirect call, even if no callee needs the
  // buffer. And no OpenMP launch has one.
  bool AnyHostcall = !isOpenMPDeviceCode(M) && any_of(M, mayUseHostcall);

  std::deque<Disclosure> Disclosures;
  for (Function &F : M) {
    if (!F.isDeclaration()) {
      amdgpu::withdrawInputClaims(F);
      Disclosures.emplace_back(F);
    }
    if (F.isDeclaration() ? isStableHook(F) : !AnyHostcall)
      amdgpu::claimNoHostcall(F);
  }
  AM.invalidate(M, PreservedAnalyses::none());
  Attributor.run(M, AM);
  return PreservedAnalyses::none();
}

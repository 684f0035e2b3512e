//===- DeviceRuntime.cpp - What we know of LLVM's device runtime ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DeviceRuntime.h"
#include "AMDGPU.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"
#include <array>

using namespace llvm;
using namespace omptarget_asan;

bool omptarget_asan::isOpenMPDeviceCode(const Module &M) {
  return M.getModuleFlag("openmp-device");
}

bool omptarget_asan::callsRuntime(const Value &V, StringRef Prefix) {
  const auto *Call = dyn_cast<CallBase>(&V);
  return Call && Call->getCalledOperand()->getName().starts_with(Prefix);
}

CallInst *omptarget_asan::findTargetInit(Function &F) {
  auto Init = find_if(F.front(), [](Instruction &I) {
    return callsRuntime(I, TargetInitName);
  });
  return Init == F.front().end() ? nullptr : cast<CallInst>(&*Init);
}

bool omptarget_asan::isLibraryEntry(const Function &F) {
  return any_of(
      std::array{"__kmpc_", "omp_", "ompx_", "_ZN4ompx", "_omp_", "__llvm_omp_",
                 "llvm_omp_", "__ocml_", "__ockl_", "__assert_fail", "memcmp",
                 "memset", "_FortranAio"},
      [&](StringRef Prefix) { return F.getName().starts_with(Prefix); });
}

bool omptarget_asan::isRuntimeMessage(const CallBase &Call) {
  return Call.hasFnAttr(RuntimeMessageMark) ||
         any_of(std::array{"__assert_fail", "__kmpc_", "_ZN4ompx", "ompx_"},
                [&](StringRef Prefix) {
                  return Call.getFunction()->getName().starts_with(Prefix);
                });
}

bool omptarget_asan::isLibCStub(const Function &F) {
  if (F.getName() == "memset")
    return F.getReturnType()->isVoidTy();
  return LLVM_VERSION_MAJOR > 19 &&
         (F.getName() == "printf" || F.getName() == RuntimePrintfName);
}

bool omptarget_asan::isAssertHandler(const Function &F) {
  return F.getName().starts_with("__assert_fail");
}

bool omptarget_asan::isRuntimeState(const Value *Root, unsigned Depth) {
  if (const auto *Parameter = dyn_cast<Argument>(Root))
    return Parameter->getArgNo() == 0 &&
           amdgpu::isKernel(*Parameter->getParent()) &&
           Parameter->getParent()->getName().starts_with("__omp_offloading_");
  const auto *Load = dyn_cast<LoadInst>(Root);
  if (!Load || !Depth)
    return isa<GlobalVariable>(Root) &&
           (Root->getName().starts_with("_ZN4ompx5state") ||
            Root->getName().starts_with("_ZL26KernelLaunchEnvironmentPtr"));
  SmallVector<const Value *, 2> Holders;
  getUnderlyingObjects(Load->getPointerOperand(), Holders, nullptr,
                       /*MaxLookup=*/0);
  return all_of(Holders, [&](const Value *Holder) {
    return isRuntimeState(Holder, Depth - 1);
  });
}

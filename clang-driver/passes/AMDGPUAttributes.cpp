//===- AMDGPUAttributes.cpp - A function's processor and resources --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/TargetParser.h"

using namespace llvm;
using namespace omptarget_asan;

bool amdgpu::isWave32(const Function &F) {
  return F.getFnAttribute("target-features")
      .getValueAsString()
      .contains("+wavefrontsize32");
}

bool amdgpu::hasFlatScratch(const Function &F) {
  AMDGPU::IsaVersion ISA = AMDGPU::getIsaVersion(processorOf(F));
  return ISA.Major >= 11 || (ISA.Major == 9 && ISA.Minor >= 4);
}

StringRef amdgpu::processorOf(const Function &F) {
  return F.getFnAttribute("target-cpu").getValueAsString();
}

const Function *amdgpu::findProcessorModel(const Module &M) {
  // Where no function names a processor, all get the code generator's.
  const Function *Model = nullptr;
  for (const Function &F : M) {
    if (F.isDeclaration())
      continue;
    if (F.hasFnAttribute("target-cpu"))
      return &F;
    Model = &F;
  }
  return Model;
}

void amdgpu::copyProcessor(Function &F, const Function &Model) {
  for (StringRef Key : {"target-cpu", "target-features"}) {
    F.removeFnAttr(Key);
    if (Model.hasFnAttribute(Key))
      F.addFnAttr(Model.getFnAttribute(Key));
  }
}

bool amdgpu::mayUseXnack(const Module &M) {
  return any_of(M, [](const Function &F) {
    AMDGPU::GPUKind Processor = AMDGPU::parseArchAMDGCN(
        F.getFnAttribute("target-cpu").getValueAsString());
    return isKernel(F) &&
           (AMDGPU::getArchAttrAMDGCN(Processor) & AMDGPU::FEATURE_XNACK) &&
           !F.getFnAttribute("target-features")
                .getValueAsString()
                .contains("-xnack");
  });
}

bool amdgpu::writesBackCache(const Function &F, SyncScope::ID Scope) {
  auto IsScope = [&](StringRef Name) {
    return Scope == F.getContext().getOrInsertSyncScopeID(Name);
  };
  StringRef Processor = processorOf(F);
  // Only those have several L2 caches in one agent.
  bool IsGFX940 = Processor.starts_with("gfx94") || Processor == "gfx950";
  if (Scope == SyncScope::System || IsScope("one-as"))
    return IsGFX940 || Processor == "gfx90a";
  return IsGFX940 && (IsScope("agent") || IsScope("agent-one-as"));
}

void amdgpu::setLDSAddress(GlobalVariable &Variable, uint32_t Address) {
  Variable.setMetadata(
      LLVMContext::MD_absolute_symbol,
      MDBuilder(Variable.getContext())
          .createRange(APInt(32, Address), APInt(32, Address + 1)));
}

void amdgpu::setLDSSize(Function &Kernel, uint32_t Size, bool MayGrow) {
  Kernel.addFnAttr("amdgpu-lds-size", utostr(Size));
  if (MayGrow && !Size)
    return;
  // The pass that moves stack variables to LDS counts only the variables that
  // the kernel itself names.
  Module &M = *Kernel.getParent();
  IRBuilder<> B(&*Kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Type *Ty = ArrayType::get(B.getInt8Ty(), MayGrow ? Size : MaxLDSSize);
  auto *Taken =
      new GlobalVariable(M, Ty, /*isConstant=*/false,
                         GlobalValue::InternalLinkage, PoisonValue::get(Ty),
                         "asan.lds", nullptr, GlobalValue::NotThreadLocal, LDS);
  setLDSAddress(*Taken, 0);
  createIdleUse(B, Taken);
}

void amdgpu::resetImplicitInputs(Function &F) {
  for (StringRef Claim : {"amdgpu-no-implicitarg-ptr",
                          "amdgpu-no-workgroup-id-x", "amdgpu-no-workitem-id-x",
                          "amdgpu-no-queue-ptr", "amdgpu-no-flat-scratch-init"})
    F.removeFnAttr(Claim);
  for (StringRef Index : {"workgroup", "workitem"})
    for (StringRef Dimension : {"y", "z"})
      if (isCalled(*F.getParent(), "llvm.amdgcn." + Index + ".id." + Dimension))
        F.removeFnAttr(("amdgpu-no-" + Index + "-id-" + Dimension).str());
  claimNoHostcall(F);
}

void amdgpu::withdrawInputClaims(Function &F) {
  for (Attribute A : F.getAttributes().getFnAttrs())
    if (A.isStringAttribute() && A.getKindAsString().starts_with("amdgpu-no-"))
      F.removeFnAttr(A.getKindAsString());
}

void amdgpu::claimNoHostcall(Function &F) {
  F.addFnAttr("amdgpu-no-hostcall-ptr");
}

void amdgpu::claimNoQueue(Function &F) { F.addFnAttr("amdgpu-no-queue-ptr"); }

void amdgpu::dropOccupancyTarget(Function &Kernel) {
  Kernel.removeFnAttr("amdgpu-waves-per-eu");
}

void amdgpu::limitScalarRegisters(Function &Kernel) {
  // Before GFX10 a SIMD has 800, and eight waves are the most that CDNA runs.
  if (AMDGPU::getIsaVersion(processorOf(Kernel)).Major == 9)
    Kernel.addFnAttr("amdgpu-num-sgpr", "100");
}

bool amdgpu::mayLackCalleeSavedRegisters(const Function &F) {
  // They begin at v40, and six waves of 64 lanes leave each no more than 40.
  StringRef Waves = F.getFnAttribute("amdgpu-waves-per-eu").getValueAsString();
  unsigned Fewest;
  return F.hasFnAttribute("amdgpu-num-vgpr") ||
         (!isWave32(F) && to_integer(Waves.split(',').first, Fewest) &&
          Fewest >= 6);
}

void amdgpu::pinSpillRegisters(Function &F) {
  F.addFnAttr("amdgpu-prealloc-sgpr-spill-vgprs");
}

//===- Effects.cpp - What a kernel reads and writes -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Effects.h"
#include "AMDGPU.h"
#include "Accesses.h"
#include "Calls.h"
#include "DeviceRuntime.h"
#include "HookCalls.h"
#include "Tables.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::races;
using namespace abi::races;

static uint8_t effectOf(AccessMarker Access) {
  auto *Size = dyn_cast<ConstantInt>(Access.size());
  uint64_t Piece = MinAlign(Access.facts().Alignment.value(),
                            Size ? Size->getZExtValue() : 1);
  return (writes(Access.kind()) ? Writes : Reads) | (Piece < 8 ? Splits8 : 0) |
         (Piece < 4 ? Splits4 : 0) | (Piece < 2 ? Splits2 : 0);
}

void Effects::add(AccessMarker Access,
                  const SmallPtrSetImpl<const Function *> &Reached) {
  uint8_t Effect = effectOf(Access);
  visitRoots(*Access.pointer(), Reached, [&](const Value &Root) {
    unsigned Space = Root.getType()->getPointerAddressSpace();
    const auto *Parameter = dyn_cast<Argument>(&Root);
    if (Space == amdgpu::Private || isa<ConstantData>(Root) ||
        isRuntimeState(&Root))
      return false;
    SearchesBuffers |= Space != amdgpu::LDS && !argumentOf(Access);
    if (Space == amdgpu::LDS) {
      OnLDS |= Effect;
    } else if (isa<GlobalVariable>(Root)) {
      OnGlobals |= Effect;
    } else if (isAllocateCall(Root)) {
      OnHeap |= Effect;
    } else if (Parameter && amdgpu::isKernel(*Parameter->getParent())) {
      OnArguments[Parameter->getArgNo()].Effect |= Effect;
      OnArguments[Parameter->getArgNo()].Accesses.push_back(Access);
    } else if (Parameter && !Parameter->getParent()->hasAddressTaken()) {
      return true;
    } else {
      OnAnything |= Effect;
    }
    return false;
  });
}

Effects::Effects(Function &Kernel,
                 const SmallPtrSetImpl<const Function *> &Reached)
    : OnArguments(Kernel.arg_size()) {
  for (Function &F : *Kernel.getParent())
    if (Reached.contains(&F))
      for (AccessMarker Access : AccessMarker::findAll(F))
        add(Access, Reached);
}

void Effects::publish(Function &Kernel) const {
  SmallVector<uint8_t> Bytes = {OnGlobals,  OnLDS,           OnHeap,
                                OnAnything, SearchesBuffers, 0};
  for (const OnArgument &Each : OnArguments)
    Bytes.push_back(Each.Effect);
  IRBuilder<> B(Kernel.getContext());
  exportTable(
      *Kernel.getParent(),
      ConstantStruct::getAnon({B.getInt16(OnArguments.size()),
                               ConstantDataArray::get(B.getContext(), Bytes)}),
      Kernel.getName() + KernelEffects::Suffix);
}

Argument *races::argumentOf(AccessMarker Access) {
  auto *Root = dyn_cast_or_null<Argument>(findRoot(Access.pointer()));
  return Root && amdgpu::isKernel(*Root->getParent()) ? Root : nullptr;
}

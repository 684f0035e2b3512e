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
#include "Tables.h"
#include "omptarget-asan/Hooks.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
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
  SmallSetVector<const Value *, 4> Roots;
  auto AddRootsOf = [&](const Value *Pointer) {
    SmallVector<const Value *, 2> Objects;
    getUnderlyingObjects(Pointer, Objects, nullptr, /*MaxLookup=*/0);
    Roots.insert(Objects.begin(), Objects.end());
  };
  AddRootsOf(Access.pointer());
  uint8_t Effect = effectOf(Access);
  for (size_t Next = 0; Next < Roots.size(); ++Next) {
    const Value *Root = Roots[Next];
    unsigned Space = Root->getType()->getPointerAddressSpace();
    const auto *Call = dyn_cast<CallInst>(Root);
    const auto *Parameter = dyn_cast<Argument>(Root);
    if (Space == amdgpu::Private || isa<ConstantData>(Root) ||
        isRuntimeState(Root))
      continue;
    SearchesBuffers |= Space != amdgpu::LDS && !argumentOf(Access);
    if (Space == amdgpu::LDS) {
      OnLDS |= Effect;
    } else if (isa<GlobalVariable>(Root)) {
      OnGlobals |= Effect;
    } else if (Call &&
               Call->getCalledOperand()->getName() == abi::hook::Allocate) {
      OnHeap |= Effect;
    } else if (Parameter && amdgpu::isKernel(*Parameter->getParent())) {
      OnArguments[Parameter->getArgNo()].Effect |= Effect;
      OnArguments[Parameter->getArgNo()].Accesses.push_back(Access);
    } else if (!Parameter || Parameter->getParent()->hasAddressTaken()) {
      OnAnything |= Effect;
    } else {
      for (const User *U : Parameter->getParent()->users())
        if (const auto *Site = dyn_cast<CallBase>(U);
            Site && Reached.contains(Site->getCaller()))
          AddRootsOf(Site->getArgOperand(Parameter->getArgNo()));
    }
  }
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

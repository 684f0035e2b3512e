//===- Variables.cpp - The extent of stack and global variables -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Variables.h"
#include "AMDGPU.h"
#include "omptarget-asan/Print.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace omptarget_asan;

std::optional<uint64_t> omptarget_asan::sizeOfVariable(const Value &Object) {
  if (const auto *Alloca = dyn_cast<AllocaInst>(&Object))
    if (std::optional<TypeSize> Size =
            Alloca->getAllocationSize(Alloca->getDataLayout()))
      return Size->getFixedValue();
  if (const auto *Global = dyn_cast<GlobalVariable>(&Object);
      Global && Global->hasInitializer())
    return Global->getDataLayout().getTypeAllocSize(Global->getValueType());
  return std::nullopt;
}

bool omptarget_asan::isAlwaysUsable(const Value &Object) {
  const auto *Global = dyn_cast<GlobalVariable>(&Object);
  return sizeOfVariable(Object) && (!Global || Global->isConstant() ||
                                    Global->getAddressSpace() == amdgpu::LDS);
}

bool omptarget_asan::isBoundedBySize(const Value &Object) {
  const auto *Global = dyn_cast<GlobalVariable>(&Object);
  return Global &&
                 Global->getParent()->getFunction("__asan_poison_memory_region")
             ? isAlwaysUsable(Object)
             : sizeOfVariable(Object).has_value();
}

static bool escapesThrough(const Use &U, SmallPtrSetImpl<const User *> &Seen) {
  const User *Next = U.getUser();
  if (isa<GEPOperator, AddrSpaceCastOperator, PHINode, SelectInst,
          ConstantArray>(Next))
    return Seen.insert(Next).second &&
           any_of(Next->uses(), [&](const Use &Further) {
             return escapesThrough(Further, Seen);
           });
  if (const auto *Holder = dyn_cast<GlobalVariable>(Next))
    return Holder->getSection() != "llvm.metadata";
  if (isa<StoreInst>(Next))
    return U.getOperandNo() != StoreInst::getPointerOperandIndex();
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(Next))
    return U.getOperandNo() != AtomicRMWInst::getPointerOperandIndex();
  // A list of variadic arguments leads to private memory that is no variable.
  if (isa<IntrinsicInst>(Next))
    return isa<VAStartInst>(Next) || Next->getType()->isPointerTy();
  // The hook reads printf's list of arguments within the size that it is given.
  if (const auto *Call = dyn_cast<CallBase>(Next))
    return U.getOperandNo() != 1 ||
           !is_contained<StringRef>({abi::hook::Print, abi::hook::CheckedPrint},
                                    Call->getCalledOperand()->getName());
  return !isa<LoadInst, ICmpInst>(Next);
}

bool omptarget_asan::escapes(const Value &Object) {
  SmallPtrSet<const User *, 16> Seen;
  return any_of(Object.uses(),
                [&](const Use &U) { return escapesThrough(U, Seen); });
}

bool omptarget_asan::pointsToStack(const Value &V) {
  SmallVector<const Value *, 2> Objects;
  if (V.getType()->isPointerTy())
    getUnderlyingObjects(&V, Objects, nullptr, /*MaxLookup=*/0);
  return any_of(Objects, [](const Value *O) { return isa<AllocaInst>(O); });
}

void omptarget_asan::gatherAllocas(Function &F) {
  BasicBlock &Entry = F.getEntryBlock();
  Instruction *First = &*Entry.getFirstNonPHIOrDbgOrAlloca();
  for (Instruction &I :
       make_early_inc_range(make_range(First->getIterator(), Entry.end())))
    if (auto *Alloca = dyn_cast<AllocaInst>(&I);
        Alloca && Alloca->isStaticAlloca() && &I != First)
      Alloca->moveBefore(Entry, First->getIterator());
}

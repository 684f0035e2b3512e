//===- Provenance.cpp - Guess where a loaded pointer came from ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Provenance.h"
#include "AMDGPU.h"
#include "Accesses.h"
#include "LinearAddress.h"
#include "Variables.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace omptarget_asan;

/// More roots than this take longer to tell apart than to look up.
static constexpr size_t MaxRoots = 8;
static constexpr unsigned MaxLoads = 5;

Provenance::Provenance(Function &F) : F(F) {
  for (Instruction &I : instructions(F))
    if (auto *Store = dyn_cast<StoreInst>(&I);
        Store && Store->getValueOperand()->getType()->isPointerTy())
      if (Value *Cell = findRoot(Store->getPointerOperand()))
        Stores[Cell].push_back(Store);
}

static bool maySharePlace(LoadInst &Load, StoreInst &Store) {
  LinearAddress From(Load.getPointerOperand(), Load.getDataLayout());
  LinearAddress To(Store.getPointerOperand(), Load.getDataLayout());
  return !From.Indices.empty() || !To.Indices.empty() ||
         From.Offset.getSExtValue() == To.Offset.getSExtValue();
}

bool Provenance::collectRoots(Value *Pointer, unsigned Depth, ValueSet &Roots,
                              ValueSet &Followed) const {
  SmallVector<const Value *, 2> Objects;
  getUnderlyingObjects(Pointer, Objects, nullptr, /*MaxLookup=*/0);
  for (const Value *Each : Objects) {
    auto *Object = const_cast<Value *>(Each);
    if (isa<ConstantData>(Object))
      continue;
    // Any other alloca may not exist yet where the guess is used.
    auto *Alloca = dyn_cast<AllocaInst>(Object);
    if ((isa<Argument>(Object) && amdgpu::isKernel(F)) ||
        (sizeOfVariable(*Object) && (!Alloca || Alloca->isStaticAlloca()))) {
      Roots.insert(Object);
      continue;
    }

    auto *Load = dyn_cast<LoadInst>(Object);
    // As when two pointers are swapped.
    if (Load && !Followed.insert(Load))
      continue;
    ValueSet Cells, FollowedToCells;
    if (!Load || !Depth ||
        !collectRoots(Load->getPointerOperand(), Depth - 1, Cells,
                      FollowedToCells))
      return false;
    bool IsStored = false;
    for (Value *Cell : Cells) {
      for (StoreInst *Store : Stores.lookup(Cell)) {
        if (!sizeOfVariable(*Cell) || !maySharePlace(*Load, *Store))
          continue;
        IsStored = true;
        if (!collectRoots(Store->getValueOperand(), Depth - 1, Roots, Followed))
          return false;
      }
    }
    if (!IsStored)
      return false;
  }
  return Roots.size() <= MaxRoots;
}

SmallVector<Value *> Provenance::guessRoots(Value *Pointer) const {
  ValueSet Roots, Followed;
  if (!collectRoots(Pointer, MaxLoads, Roots, Followed) ||
      !all_of(Roots, [](const Value *Root) {
        return isa<Argument>(Root) || isAlwaysUsable(*Root);
      }))
    return {};
  return {Roots.begin(), Roots.end()};
}

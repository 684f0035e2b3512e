//===- Provenance.h - Guess where a loaded pointer came from ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The main thread of a generic-mode kernel hands pointers to the workers
// through variables in LDS, often through two. What the same function stores
// there shows what the workers will probably load.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_BOUNDS_PROVENANCE_H
#define OMPTARGET_ASAN_BOUNDS_PROVENANCE_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"

namespace llvm {
class Function;
class StoreInst;
class Value;
} // namespace llvm

namespace omptarget_asan {

class Provenance {
public:
  explicit Provenance(llvm::Function &F);

  /// The few variables and kernel arguments that \p Pointer is probably derived
  /// from; none if it may well come from elsewhere.
  llvm::SmallVector<llvm::Value *> guessRoots(llvm::Value *Pointer) const;

private:
  using ValueSet = llvm::SmallSetVector<llvm::Value *, 8>;
  /// \p Followed are the loads whose roots need not be added again.
  bool collectRoots(llvm::Value *Pointer, unsigned Depth, ValueSet &Roots,
                    ValueSet &Followed) const;

  llvm::Function &F;
  /// The stores of pointers into each variable.
  llvm::DenseMap<const llvm::Value *, llvm::SmallVector<llvm::StoreInst *, 2>>
      Stores;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_BOUNDS_PROVENANCE_H

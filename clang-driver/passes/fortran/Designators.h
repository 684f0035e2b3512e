//===- Designators.h - The variable behind an address -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_FORTRAN_DESIGNATORS_H
#define OMPTARGET_ASAN_PASSES_FORTRAN_DESIGNATORS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"

namespace omptarget_asan::fortran {

struct Designator {
  const llvm::DIVariable *Variable = nullptr;
  /// Where debug information places it, which for many is a descriptor.
  llvm::Value *Address = nullptr;
  /// The bytes from there, if the address was not loaded on the way.
  std::optional<uint64_t> Offset;

  /// With the components that begin at Offset, as in "grid%rho".
  std::string withComponents() const;
};

/// Reads the debug information of a function that no pass has changed yet.
class Designators {
public:
  explicit Designators(llvm::Function &F);

  /// The variable that \p Address lies in, or has come from.
  std::optional<Designator> find(llvm::Value *Address) const;

  /// Builds a descriptor for the array \p D, which lies at \p Data. Returns
  /// null, and emits nothing, if some bound is unknown.
  llvm::Value *createDescriptor(llvm::IRBuilderBase &B, const Designator &D,
                                llvm::Value *Data) const;

private:
  const llvm::DataLayout &DL;
  llvm::DenseMap<const llvm::Value *, const llvm::DIVariable *> Declared;
  /// The bounds that are only known at run time.
  llvm::DenseMap<const llvm::DIVariable *, llvm::Value *> Bounds;
};

/// Whether an array of \p Type has bounds that only the running program knows.
bool hasRunTimeBounds(const llvm::DIType *Type);

} // namespace omptarget_asan::fortran

#endif // OMPTARGET_ASAN_PASSES_FORTRAN_DESIGNATORS_H

//===- LDSLayout.h - Addresses for LDS variables ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each variable gets one address for the whole module. Two may overlap only if
// no kernel reaches both, so a kernel pays for little more than its own. A
// kernel's dynamic LDS follows its last variable.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_LAYOUT_LDSLAYOUT_H
#define OMPTARGET_ASAN_LAYOUT_LDSLAYOUT_H

#include "Tables.h"
#include "llvm/ADT/BitVector.h"

namespace omptarget_asan {

struct LDSVariable {
  llvm::GlobalVariable *Global;
  uint64_t Size;
  /// The kernels that reach it.
  llvm::BitVector Kernels;
  uint64_t Offset = 0;
  uint64_t Redzone = 0;

  uint64_t end() const { return Offset + Size + Redzone; }
};

class LDSLayout {
public:
  explicit LDSLayout(llvm::Module &M);

  /// Assigns addresses, and returns whether every kernel's LDS fits a GPU.
  bool place(bool WithRedzones);

  llvm::ArrayRef<llvm::Function *> kernels() const { return Kernels; }
  /// The static LDS of a kernel, by its index in kernels().
  llvm::SmallVector<PlacedVariable> variablesOf(size_t Kernel) const;
  uint64_t sizeOf(size_t Kernel) const { return Sizes[Kernel]; }

  /// Has the code generator use the addresses.
  void fixAddresses() const;
  /// Leaves only the addresses, and no variables.
  void replaceWithOffsets() const;

private:
  void findKernelsOfVariables();
  uint64_t firstFit(const LDSVariable &Variable,
                    llvm::ArrayRef<LDSVariable> Placed) const;

  llvm::Module &M;
  llvm::SmallVector<llvm::Function *> Kernels;
  llvm::SmallVector<LDSVariable, 0> Static;
  /// These have no size, and are all names for the launch's dynamic LDS.
  llvm::SmallVector<LDSVariable, 0> Dynamic;
  /// The kernels that reach any of those.
  llvm::BitVector DynamicUsers;
  /// For each kernel, the size of its static LDS.
  llvm::SmallVector<uint64_t> Sizes;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_LAYOUT_LDSLAYOUT_H

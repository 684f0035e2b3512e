//===- Effects.h - What a kernel reads and writes ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_RACES_EFFECTS_H
#define OMPTARGET_ASAN_PASSES_RACES_EFFECTS_H

#include "Markers.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace omptarget_asan::races {

/// Each uint8_t is a set of abi::races::Effect.
struct Effects {
  /// \p Reached has all that \p Kernel may call.
  Effects(llvm::Function &Kernel,
          const llvm::SmallPtrSetImpl<const llvm::Function *> &Reached);

  /// Exports them as the KernelEffects of \p Kernel.
  void publish(llvm::Function &Kernel) const;

  struct OnArgument {
    uint8_t Effect = 0;
    /// The accesses that may stem from it, wherever they are.
    llvm::SmallVector<AccessMarker> Accesses;
  };
  llvm::SmallVector<OnArgument, 0> OnArguments;
  uint8_t OnGlobals = 0, OnLDS = 0, OnHeap = 0, OnAnything = 0;
  bool SearchesBuffers = false;

private:
  void add(AccessMarker Access,
           const llvm::SmallPtrSetImpl<const llvm::Function *> &Reached);
};

/// The kernel's argument that \p Access is sure to stem from, or null.
llvm::Argument *argumentOf(AccessMarker Access);

} // namespace omptarget_asan::races

#endif // OMPTARGET_ASAN_PASSES_RACES_EFFECTS_H

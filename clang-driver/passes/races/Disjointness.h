//===- Disjointness.h - Prove iterations' accesses apart --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The number of an iteration is split into digits, one for each loop of a
// collapsed nest. If an address is a sum of those digits, each with a stride
// that clears all that the lower ones can add, no two iterations meet.
//
// Indices are assumed not to overflow. Where one does, a race may be missed.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_RACES_DISJOINTNESS_H
#define OMPTARGET_ASAN_PASSES_RACES_DISJOINTNESS_H

#include "Markers.h"
#include <map>

namespace llvm {
class DominatorTree;
} // namespace llvm

namespace omptarget_asan::races {

/// Gives each product of variables, in order, its coefficient. None is 0.
using Polynomial = std::map<llvm::SmallVector<unsigned, 2>, int64_t>;

/// Polynomials in a kernel's arguments, by their numbers, that must not be
/// negative.
using Conditions = llvm::SmallVector<Polynomial, 2>;

/// What it takes for no two iterations to touch the same byte by \p Accesses,
/// which all stem from the kernel's argument \p Base. None if that is unknown.
std::optional<Conditions> proveDisjoint(llvm::Argument &Base,
                                        llvm::ArrayRef<AccessMarker> Accesses,
                                        const llvm::DominatorTree &DT);

/// Emits whether \p Condition holds.
llvm::Value *createTest(llvm::IRBuilderBase &B, const Polynomial &Condition);

} // namespace omptarget_asan::races

#endif // OMPTARGET_ASAN_PASSES_RACES_DISJOINTNESS_H

//===- PointerNames.h - The pointer to a host object ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_UNIFIED_POINTERNAMES_H
#define OMPTARGET_ASAN_UNIFIED_POINTERNAMES_H

#include "program/TargetRegion.h"
#include "program/types/TypedObject.h"
#include "report/ProgramState.h"

namespace omptarget_asan::unified {

/// How a region reaches a host object.
struct NamedPointer {
  /// The item that the region was given, such as "m" or "v[0:n]".
  llvm::StringRef Item;
  /// For a pointer that is stored in what that leads to: such as "m.rows[3]".
  std::string Stored;
  /// What it points to, if its type is known.
  std::optional<TypedObject> Target;
};

/// The argument of \p Region that leads to \p Object, directly or through a few
/// pointers in host memory. \p Traced, if not null, is preferred.
std::optional<NamedPointer> findPointerTo(abi::Range Object,
                                          const KernelArgument *Traced,
                                          const TargetRegion &Region,
                                          const ProgramState &State);

} // namespace omptarget_asan::unified

#endif // OMPTARGET_ASAN_UNIFIED_POINTERNAMES_H

//===- ItemTypes.h - The type of a list item --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PROGRAM_TYPES_ITEMTYPES_H
#define OMPTARGET_ASAN_PROGRAM_TYPES_ITEMTYPES_H

#include "program/ListItem.h"
#include "program/types/TypedObject.h"

namespace omptarget_asan {

/// The object that \p Item is a part of, as the directive at \p PC in \p Module
/// sees it, if that is certain. It lies at \p Base.
std::optional<TypedObject> findTypeOf(const ListItem &Item, uint64_t Base,
                                      DebugInfo &Module, uint64_t PC);

/// The variable at \p Addresses, if the units compiled from \p File declare it.
std::optional<TypedObject> findTypeOf(const ListItem &Variable,
                                      abi::Range Addresses, DebugInfo &Module,
                                      llvm::StringRef File);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PROGRAM_TYPES_ITEMTYPES_H

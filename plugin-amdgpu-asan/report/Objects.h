//===- Objects.h - Describes memory for a report ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_REPORT_OBJECTS_H
#define OMPTARGET_ASAN_REPORT_OBJECTS_H

#include "report/ProgramState.h"
#include "report/Report.h"

namespace omptarget_asan {

struct Allocation;
struct HostObject;
struct Mapping;
struct VariableInfo;

/// None if \p E was not recorded.
std::optional<PastEvent> describe(const Event &E, Symbolizer &Symbols);

MemoryObject describe(const Allocation &A, Symbolizer &Symbols);
/// The same, with what types tell of its contents.
MemoryObject describe(const Allocation &A, const ProgramState &State);
/// The device copy of \p M, which may have been removed.
MemoryObject describe(const Mapping &M, const ProgramState &State);
MemoryObject describe(const HostObject &Object, Symbolizer &Symbols);
MemoryObject describe(const VariableInfo &Variable, abi::Range Addresses);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_REPORT_OBJECTS_H

//===- Naming.h - Memory in the words of the source -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_REPORT_NAMING_H
#define OMPTARGET_ASAN_REPORT_NAMING_H

#include "program/types/TypedObject.h"
#include "report/ProgramState.h"
#include "report/StackTrace.h"

namespace omptarget_asan {

class Image;
struct Allocation;
struct Mapping;
struct VariableInfo;

// These give none without type information. The objects lie at the device's
// addresses. \p Stack, if any, is of code that may use the variable.

std::optional<TypedObject> typeOf(const Allocation &A,
                                  const ProgramState &State,
                                  const StackTrace &Stack = {});
std::optional<TypedObject> typeOf(const Mapping &M, const ProgramState &State);
/// For a variable that \p I declares.
std::optional<TypedObject> typeOf(const VariableInfo &Variable,
                                  abi::Range Addresses, const Image &I,
                                  const ProgramState &State,
                                  const StackTrace &Stack);

/// The item that a clause would name for the host's \p Bytes of \p M, such as
/// "u[501:1]", "s.count" or "grid[3][0:8]". Without type information it is the
/// item that made \p M, which may be empty.
std::string itemAt(const Mapping &M, abi::Range Bytes,
                   const ProgramState &State);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_REPORT_NAMING_H

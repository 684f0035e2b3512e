//===- Overflows.h - Counts an overflow in elements -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_REPORT_OVERFLOWS_H
#define OMPTARGET_ASAN_REPORT_OVERFLOWS_H

#include "program/types/TypedObject.h"
#include "report/ProgramState.h"
#include "report/Report.h"

namespace omptarget_asan {

struct Allocation;
struct Mapping;

/// Such as "the access is to element 10; 'a' has elements 0 to 9."
std::string describeIndex(const TypedObject::Section &Array, int64_t Index);

/// Why the access of \p R lies outside \p A.
Cause findOverflowCause(const Report &R, const Allocation &A,
                        const ProgramState &State);
/// The same for a variable, which lies at \p Addresses.
Cause findOverflowCause(const Report &R, const TypedObject &Variable,
                        abi::Range Addresses);

/// Why \p M was made for more than \p HostObject, in which it begins.
Cause findOverlongSectionCause(const Mapping &M, abi::Range HostObject,
                               const ProgramState &State);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_REPORT_OVERFLOWS_H

//===- HostMemory.h - What is known of host addresses -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Most of it comes from host ASan, and is unknown if the program has none.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_REPORT_HOSTMEMORY_H
#define OMPTARGET_ASAN_REPORT_HOSTMEMORY_H

#include "Device.h"
#include "omptarget-asan/HostShadow.h"
#include "program/Event.h"
#include "report/Report.h"

namespace omptarget_asan {

struct HostObject {
  /// HostHeap, HostStack or HostGlobal.
  MemoryObject::Type Kind;
  llvm::StringRef Name;
  Range Addresses;
  /// For the heap.
  Event Allocated;
  Event Freed;
};

/// The object that holds \p Address, or has it in a redzone.
std::optional<HostObject> findHostObject(uint64_t Address);

/// The live heap block that holds \p Address. Far quicker than the above.
std::optional<Range> findHeapBlock(uint64_t Address);

std::optional<abi::HostShadow> findHostShadow();

/// The first address in \p R that the program may not use.
std::optional<uint64_t> findHostPoison(Range R);

enum class HostAddressKind {
  Unreadable,
  /// Device memory behind a large BAR looks like any memory that is shared with
  /// other processes, so this is not known to be the host's.
  Shared,
  Private,
};
HostAddressKind classifyHostAddress(uint64_t Address);

/// All the memory around \p Address that the host can read.
std::optional<Range> findReadableMemory(uint64_t Address);

/// Returns false, instead of faulting, if the memory has gone.
bool readHostMemory(uint64_t Address, llvm::MutableArrayRef<char> Bytes);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_REPORT_HOSTMEMORY_H

//===- SharedVirtualMemory.h - Registered and managed pages -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_LIBOMPTARGET_SHAREDVIRTUALMEMORY_H
#define OMPTARGET_ASAN_LIBOMPTARGET_SHAREDVIRTUALMEMORY_H

#include "omptarget-asan/Memory.h"
#include <optional>

namespace omptarget_asan {

/// The host's pages around \p Address that the GPU \p Agent may use, as after
/// hipHostRegister or hipMallocManaged. HSA keeps no object for those.
std::optional<abi::Range> findSharedVirtualMemory(uint64_t Agent,
                                                  uint64_t Address);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_LIBOMPTARGET_SHAREDVIRTUALMEMORY_H

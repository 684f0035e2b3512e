//===- AdoptedMemory.h - Other libraries' device memory ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_MEMORY_ADOPTEDMEMORY_H
#define OMPTARGET_ASAN_MEMORY_ADOPTEDMEMORY_H

#include "memory/AllocationMap.h"

namespace omptarget_asan {

/// Memory that another library, such as HIP, has given to a device. We are
/// never told of it, so we ask the device whenever the program shows us one of
/// its addresses.
class AdoptedMemory {
public:
  explicit AdoptedMemory(AllocationMap &Map) : Map(Map) {}

  /// Enters the memory around \p Address into the map, if it is of that sort.
  /// \p Address may be any value.
  void adopt(Device &D, uint64_t Address);

private:
  AllocationMap &Map;
  std::vector<Range> Ranges;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_MEMORY_ADOPTEDMEMORY_H

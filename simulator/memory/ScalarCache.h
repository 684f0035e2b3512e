//===- ScalarCache.h - The cache behind scalar loads ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_MEMORY_SCALARCACHE_H
#define SIMULATOR_MEMORY_SCALARCACHE_H

#include "memory/PageTable.h"

namespace amdgpusim {

/// Like the hardware's, this cache sees no stores, and is refreshed only
/// between dispatches. A scalar load of data that changes while the kernel
/// runs therefore goes stale.
class ScalarCache {
public:
  /// Reads the aligned word at \p Address, or returns null on a fault.
  const uint32_t *read(uint64_t Address, PageTableCache &Memory) {
    uint64_t Start = Address / LineSize * LineSize;
    Line &Cached = Lines[(Start / LineSize + Start / PageSize * 7) % NumLines];
    if (Cached.Address != Start) {
      Window Range = Memory.find(Start);
      if (!Range.contains(Start))
        return nullptr;
      copyDirectly(reinterpret_cast<char *>(Cached.Words), Range.at(Start),
                   LineSize);
      Cached.Address = Start;
    }
    return &Cached.Words[Address % LineSize / 4];
  }

  void invalidate() {
    for (Line &Cached : Lines)
      Cached.Address = Line::Empty;
  }

private:
  static constexpr unsigned LineSize = 64;
  static constexpr unsigned NumLines = 256;

  struct Line {
    static constexpr uint64_t Empty = 1;
    uint64_t Address = Empty;
    uint32_t Words[LineSize / 4];
  };
  Line Lines[NumLines];
};

} // namespace amdgpusim

#endif // SIMULATOR_MEMORY_SCALARCACHE_H

//===- FreeRanges.h - Best-fit allocation of addresses ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_MEMORY_FREERANGES_H
#define SIMULATOR_MEMORY_FREERANGES_H

#include <cstdint>
#include <map>
#include <optional>
#include <set>

namespace amdgpusim {

/// A set of free address ranges. Neighbours merge.
class FreeRanges {
public:
  enum class End { Low, High };

  void add(uint64_t Address, uint64_t Size);

  /// Takes \p Size bytes from one end of the smallest range that has them.
  std::optional<uint64_t> take(uint64_t Size, End From = End::Low);

  /// Removes the range that is exactly this one, if there is one.
  bool removeWhole(uint64_t Address, uint64_t Size);

private:
  void insert(uint64_t Address, uint64_t Size);

  std::map<uint64_t, uint64_t> SizeAt;
  std::set<std::pair<uint64_t, uint64_t>> BySize;
};

} // namespace amdgpusim

#endif // SIMULATOR_MEMORY_FREERANGES_H

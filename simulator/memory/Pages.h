//===- Pages.h - Host memory that costs nothing until touched ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_MEMORY_PAGES_H
#define SIMULATOR_MEMORY_PAGES_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MathExtras.h"

#include <cstdint>
#include <utility>
#include <vector>

namespace amdgpusim {

/// The granule of the GPU's page tables.
constexpr uint64_t PageSize = 4096;

/// An anonymous mapping, followed by a guard page.
class Pages {
public:
  Pages() = default;
  Pages(Pages &&Other) noexcept { *this = std::move(Other); }
  Pages &operator=(Pages &&Other) noexcept;
  ~Pages();

  /// Zeroed memory.
  static llvm::Expected<Pages> allocate(uint64_t Size);
  /// Zeroed memory that also appears at \p Alias, in a reserved range, until
  /// removeAlias().
  static llvm::Expected<Pages> allocateWithAlias(uint64_t Size, uint64_t Alias);
  static void removeAlias(uint64_t Size, uint64_t Alias);
  /// A part of \p File, which others may have mapped too.
  static llvm::Expected<Pages> share(int File, uint64_t Offset, uint64_t Size);
  /// Addresses that nothing else will use and that the host cannot touch.
  static llvm::Expected<Pages> reserve(uint64_t Size);

  char *data() const { return Data; }
  uint64_t address() const { return reinterpret_cast<uint64_t>(Data); }
  uint64_t size() const { return Size; }

  /// Says that all of a range is about to be written, so that it is worth
  /// using huge pages there.
  void expectWrite(char *Start, uint64_t Bytes) const;

private:
  char *Data = nullptr;
  uint64_t Size = 0;
};

/// Whether the host has all of these addresses mapped.
bool isMappedOnHost(uint64_t Address, uint64_t Size);

struct HostRange {
  uint64_t Begin;
  uint64_t End;
  bool IsWritable;
};

/// What the host has mapped now. Neighbours that allow the same are joined.
std::vector<HostRange> readableHostRanges();

/// What memory and registers hold before anything is written to them.
constexpr uint32_t Junk = 0xbaadf00d;

/// \p Data and \p Size are multiples of 4.
void fillWithJunk(void *Data, uint64_t Size);

/// Fills the start with junk. Dirtying all of a large allocation would make the
/// host commit all of it.
void dirtyStart(void *Data, uint64_t Size);

/// Copies as a DMA engine does: unseen by any tool that intercepts memcpy.
void copyDirectly(char *To, const char *From, uint64_t Size);

} // namespace amdgpusim

#endif // SIMULATOR_MEMORY_PAGES_H

//===- CleanRanges.h - Host memory without poison ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The bounds of host memory come from host ASan's shadow, not from its tables
// of objects. So they end where a pool or a container has poisoned the inside
// of a block, and exist also for memory that ASan does not know.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_UNIFIED_CLEANRANGES_H
#define OMPTARGET_ASAN_UNIFIED_CLEANRANGES_H

#include "Device.h"
#include "omptarget-asan/HostShadow.h"
#include <array>

namespace omptarget_asan::unified {

/// What the negative bytes of host ASan's shadow say.
enum class Poison : uint8_t {
  None = 0,
  ArrayCookie = 0xac,
  AllocaLeft = 0xca,
  AllocaRight = 0xcb,
  StackLeft = 0xf1,
  StackMiddle = 0xf2,
  StackRight = 0xf3,
  AfterReturn = 0xf5,
  User = 0xf7,
  AfterScope = 0xf8,
  GlobalRedzone = 0xf9,
  HeapRedzone = 0xfa,
  Container = 0xfc,
  Freed = 0xfd,
};

/// For ranges that overlap.
inline Range intersect(Range A, Range B) {
  return {std::max(A.Begin, B.Begin), std::min(A.End, B.End)};
}

/// Why the byte at \p Address may not be used. In a granule that is partly
/// usable, it is the next granule that tells.
Poison poisonAt(abi::HostShadow Shadow, uint64_t Address);

/// Whether \p P lies between objects, and not inside one.
bool isRedzone(Poison P);

/// The longest stretch of \p Limits around \p Address, which is not poisoned,
/// that has no poison. It takes a time in proportion to its size.
Range scanForPoison(abi::HostShadow Shadow, uint64_t Address, Range Limits);

/// The addresses within \p Distance of \p Address that \p Shadow covers with
/// it.
Range neighbourhoodOf(abi::HostShadow Shadow, uint64_t Address,
                      uint64_t Distance);

/// Answers as scanForPoison(), but scans a large range only once.
class CleanRanges {
public:
  /// No more than this is scanned again, on either side of an address.
  static constexpr uint64_t NearDistance = 64 << 10;

  explicit CleanRanges(abi::HostShadow Shadow) : Shadow(Shadow) {}

  /// None if \p Address is poisoned. The range may be shorter than it could be.
  std::optional<Range> around(uint64_t Address);

  /// The program is poisoning \p Bytes.
  void forget(Range Bytes);

private:
  /// What changes if a range is freed, or its container grows or shrinks.
  using Signature = std::array<uint64_t, 6>;
  struct Scanned {
    Range Clean;
    Signature Seen;
  };

  Signature signatureOf(Range Clean, std::optional<Range> Block) const;

  abi::HostShadow Shadow;
  /// By the beginning of each. They do not overlap.
  std::map<uint64_t, Scanned> Large;
};

} // namespace omptarget_asan::unified

#endif // OMPTARGET_ASAN_UNIFIED_CLEANRANGES_H

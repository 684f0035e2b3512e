//===- HostShadow.h - Host ASan's own shadow --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// With XNACK a kernel reads it in place. It has a byte for every eight of the
// host's: 0 if all may be used, from 1 to 7 if only so many leading ones may,
// and a negative number, which tells why, if none may.
//
//   | program | shadow | program                |
//   Bottom  Offset   Offset + Top / 8          Top
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_ABI_HOSTSHADOW_H
#define OMPTARGET_ASAN_ABI_HOSTSHADOW_H

#include "omptarget-asan/Memory.h"

namespace omptarget_asan::abi {

class HostShadow {
public:
  static constexpr uint64_t Granule = 8;
  /// The host's addresses lie between these. Lower ones come from null.
  static constexpr uint64_t Bottom = 1 << 20, Top = uint64_t(1) << 47;

  explicit HostShadow(uint64_t Offset) : Offset(Offset) {}

  uint64_t offset() const { return Offset; }

  /// Whether the program can have memory at \p Address.
  bool covers(uint64_t Address) const {
    return (Address - Bottom < Top - Bottom) &
           (Address - Offset >= Top / Granule);
  }

  uint64_t addressOfByte(uint64_t Address) const {
    return Offset + Address / Granule;
  }

  /// Relaxed: the program's own synchronization orders allocation and use.
  int8_t byteOf(uint64_t Address) const {
    return objectAt<const Atomic<int8_t, Scope::System>>(addressOfByte(Address))
        ->load();
  }

  /// Whether any of \p Size bytes is poisoned; of none, whether the first is.
  bool isPoisoned(uint64_t Address, uint64_t Size = 1) const {
    return exceedsUsable(Address, Size ? Size : 1, [&](uint64_t At) {
      int8_t Byte = byteOf(At);
      return Byte ? Byte : int32_t(Granule);
    });
  }

private:
  uint64_t Offset;
};

} // namespace omptarget_asan::abi

#endif // OMPTARGET_ASAN_ABI_HOSTSHADOW_H

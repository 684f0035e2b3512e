//===- DeviceShadow.h - One device's copy of the shadow ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_LAUNCH_DEVICESHADOW_H
#define OMPTARGET_ASAN_LAUNCH_DEVICESHADOW_H

#include "memory/ShadowTable.h"

namespace omptarget_asan {

/// An update has two steps, so that the table need not be locked while the copy
/// waits for the device.
class DeviceShadow {
public:
  explicit DeviceShadow(Device &D) : D(D) {}

  /// Takes from \p Table the \p Stale pages, which this copy lacks.
  llvm::Error stage(const ShadowTable &Table, const llvm::BitVector &Stale);
  /// Copies them in one batch, and returns the shadow's address.
  llvm::Expected<uint64_t> upload();

private:
  llvm::Error addPatch(uint64_t Offset, llvm::ArrayRef<char> Bytes,
                       uint64_t Size);

  Device &D;
  uint64_t Address = 0;
  uint64_t Capacity = 0;
  bool IsWide = false;
  llvm::SmallVector<Device::Patch> Patches;
  /// Their bytes lie in pinned memory, as far as it has room.
  uint64_t Pinned = 0;
  uint64_t PinnedBytesUsed = 0;
  std::vector<std::vector<char>> Unpinned;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_LAUNCH_DEVICESHADOW_H

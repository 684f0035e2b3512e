//===- HostWatch.h - Watches and reads the host's memory --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_DATA_HOSTWATCH_H
#define OMPTARGET_ASAN_DATA_HOSTWATCH_H

#include "Device.h"
#include "omptarget-asan/HostData.h"
#include <atomic>

namespace omptarget_asan::data {

/// The table of HostData.h. The program's threads read it without a lock.
class HostWatch {
public:
  static constexpr uint64_t Granule = 1 << abi::host_data::GranuleShift;

  /// Until this is called nothing is watched.
  abi::host_data::WatchTable reserve();
  bool exists() const { return Base; }

  /// \p Bits has a byte for each granule from the one that holds \p Address.
  void set(uint64_t Address, llvm::ArrayRef<uint8_t> Bits);
  /// Whether any byte of \p R has one of \p Bits.
  bool any(Range R, uint8_t Bits) const;

private:
  std::atomic<uint8_t *> Base = nullptr;
};

/// Returns false if the memory is not there, as that of a mapping need not be.
/// Host ASan does not see the read.
bool readHost(uint64_t Address, llvm::MutableArrayRef<uint8_t> Bytes);

} // namespace omptarget_asan::data

#endif // OMPTARGET_ASAN_DATA_HOSTWATCH_H

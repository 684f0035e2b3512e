//===- Allocator.h - VRAM, system memory and locked memory ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Device addresses come from a range that is reserved in the host's address
// space, while the bytes live elsewhere. So no host pointer is ever a device
// pointer, and the host faults on one unless a large BAR shows it the bytes.
// Freed addresses go to the next caller, whoever that is.
//
// As in ROCm, small VRAM allocations are fragments of 2 MiB blocks, and a GPU
// is granted whole blocks. That is why small overruns and uses after free do
// not fault.
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_MEMORY_ALLOCATOR_H
#define SIMULATOR_MEMORY_ALLOCATOR_H

#include "common/Architecture.h"
#include "common/Config.h"
#include "common/Statistics.h"
#include "memory/FreeRanges.h"
#include "memory/PageTable.h"
#include "memory/SvmRanges.h"

#include <optional>
#include <vector>

namespace amdgpusim {

struct Allocation {
  enum KindTy { Vram, Code, System, Locked };

  KindTy Kind;
  /// The address that devices use.
  uint64_t Address;
  /// The address that the host knows it by.
  uint64_t HostAddress;
  /// The size that was asked for.
  uint64_t Size;
  /// The owner of Vram and Code.
  unsigned Device;
  /// The address of the mapping that holds it.
  uint64_t Block;

  bool isOnDevice() const { return Kind == Vram || Kind == Code; }
};

/// Thread-safe.
class Allocator {
public:
  static constexpr uint64_t BlockSize = 2 * 1024 * 1024;

  static llvm::Expected<std::unique_ptr<Allocator>>
  create(const Architecture &Arch, const Config &Options, Statistics &Stats);

  const PageTable &pageTable() const { return Table; }
  SvmRanges &svm() { return Svm; }

  llvm::Expected<uint64_t> allocateVram(unsigned Device, uint64_t Size);
  /// Zeroed VRAM in a mapping of its own.
  llvm::Expected<uint64_t> allocateCode(unsigned Device, uint64_t Size);
  /// Memory that has the same address on the host and on \p Devices.
  llvm::Expected<uint64_t> allocateSystem(uint64_t Size, DeviceSet Devices = 0);
  /// Returns false unless \p Address is the start of an allocation.
  bool free(uint64_t Address);

  /// Lets \p Devices, and besides the owner no others, reach the allocation.
  /// Returns false unless \p Address is its start.
  bool allowAccess(uint64_t Address, DeviceSet Devices);

  /// Lets \p Devices reach the program's own pages, at another address.
  llvm::Expected<uint64_t> lock(uint64_t HostAddress, uint64_t Size,
                                DeviceSet Devices);
  void unlock(uint64_t HostAddress);

  /// Whether \p Address is one that only devices could ever use.
  bool isDeviceAddress(uint64_t Address) const {
    return Address - Reserved.address() < Reserved.size();
  }

  /// Whether all of a range is host memory that did not come from a pool.
  bool isOrdinaryMemory(uint64_t Address, uint64_t Size) const;

  /// The allocation around a host or device address.
  std::optional<Allocation> find(uint64_t Address) const;

private:
  struct DeviceMemory {
    FreeRanges Fragments;
    uint64_t BytesInUse = 0;
  };

  Allocator(const Architecture &Arch, const Config &Options, Statistics &Stats,
            Pages Reserved);

  llvm::Expected<uint64_t> takeAddresses(uint64_t Size);
  llvm::Expected<std::shared_ptr<Mapping>> mapVram(unsigned Device,
                                                   uint64_t Size);
  llvm::Expected<uint64_t> takeFragment(unsigned Device, uint64_t Size);
  llvm::Error checkCapacity(unsigned Device, uint64_t Size) const;
  uint64_t recordOnDevice(Allocation::KindTy Kind, unsigned Device,
                          uint64_t Address, uint64_t Size);
  void release(const Allocation &Freed);
  void unmapBlock(uint64_t Block);
  bool isFragment(const Allocation &A) const;

  const Architecture &Arch;
  Statistics &Stats;
  const FreeRanges::End Direction;
  const bool UseFragments;
  const bool HasLargeBar;
  const Pages Reserved;
  PageTable Table;
  SvmRanges Svm{Table};

  mutable std::mutex Mutex;
  FreeRanges Addresses;
  std::vector<DeviceMemory> Devices;
  /// For each block of fragments, how many of its bytes were ever given out.
  std::map<uint64_t, uint64_t> UsedBytes;
  std::map<uint64_t, Allocation> Allocations;
  /// The device address of each lock, by host address.
  std::multimap<uint64_t, uint64_t> Locks;
  /// How many of the locks at a host address have been unlocked.
  std::map<uint64_t, ptrdiff_t> EndedLocks;
};

} // namespace amdgpusim

#endif // SIMULATOR_MEMORY_ALLOCATOR_H

//===- PageTable.h - Which addresses each GPU can reach ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Host threads change the table under its mutex. Threads that run waves read it
// through a PageTableCache, which takes no lock on a hit.
//
// Every change that can take access away advances the generation, and a cache
// that sees a new generation forgets everything. A cache shares ownership of
// the mappings that it remembers, so a kernel that races with a free touches
// memory that still exists, and faults on its next access.
//
// With XNACK, an address that has no entry is looked up among the host's own
// pages. Their list is read again for each dispatch and each copy, and whenever
// it lacks an address.
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_MEMORY_PAGETABLE_H
#define SIMULATOR_MEMORY_PAGETABLE_H

#include "memory/Pages.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

namespace amdgpusim {

/// One bit for each device.
using DeviceSet = uint32_t;
constexpr DeviceSet AllDevices = ~DeviceSet(0);

/// A range of device addresses, and the host memory that holds its bytes.
struct Window {
  uint64_t Address = 0;
  uint64_t Size = 0;
  char *Data = nullptr;
  /// System memory, which a GPU reaches over the bus, as opposed to VRAM.
  bool IsSystem = false;
  bool IsReadOnly = false;

  bool contains(uint64_t First, uint64_t Bytes = 1) const {
    uint64_t Offset = First - Address;
    return Offset < Size && Bytes <= Size - Offset;
  }
  char *at(uint64_t DeviceAddress) const {
    return Data + (DeviceAddress - Address);
  }
  /// Where an access that starts at \p First and does not fit goes wrong.
  uint64_t firstMissing(uint64_t First) const {
    return contains(First) ? Address + Size : First;
  }
};

/// An access that leaves a mapping faults.
struct Mapping : Window {
  /// Empty if the memory is the program's own.
  Pages Backing;
  bool IsExecutable = false;
};

class PageTable {
public:
  struct Entry {
    std::shared_ptr<const Mapping> Range;
    DeviceSet Devices;
  };

  void map(std::shared_ptr<const Mapping> Range, DeviceSet Devices);
  void unmap(uint64_t Address);
  /// In one step, so that a running kernel misses nothing that both hold.
  void replace(llvm::ArrayRef<Entry> Old, llvm::ArrayRef<Entry> New);

  DeviceSet access(uint64_t Address) const;
  void setAccess(uint64_t Address, DeviceSet Devices);

  /// Turns XNACK on: devices then reach all that the host can read, but for the
  /// addresses in \p Vram. Call it before any other thread uses the table.
  void enableXnack(Window Vram) { NotPageable = Vram; }
  bool hasXnack() const { return NotPageable.has_value(); }
  /// The host may have mapped or unmapped pages since they were last looked up.
  void forgetPageableMemory() const;

  /// The mapping around \p Address, if one of \p Devices can reach it.
  std::shared_ptr<const Mapping> find(uint64_t Address,
                                      DeviceSet Devices) const;
  /// The mapping around \p Address, whoever can reach it.
  std::shared_ptr<const Mapping> find(uint64_t Address) const;

  uint64_t generation() const {
    return Generation.load(std::memory_order_acquire);
  }

private:
  const Entry *entryAround(uint64_t Address) const;
  std::shared_ptr<const Mapping> findPageable(uint64_t Address) const;

  alignas(64) mutable std::atomic<uint64_t> Generation = 0;
  alignas(64) mutable std::mutex Mutex;
  std::map<uint64_t, Entry> Entries;
  std::optional<Window> NotPageable;
  mutable std::vector<HostRange> Pageable;
};

/// One thread's view of one device's memory.
class PageTableCache {
public:
  PageTableCache(const PageTable &Table, unsigned Device)
      : Table(Table), Device(Device) {}

  /// The window around \p Address, valid until the next call. It is empty if
  /// the device cannot reach the address.
  Window find(uint64_t Address) {
    if (Generation == Table.generation())
      for (const Window &Known : Windows)
        if (Known.contains(Address))
          return Known;
    return refill(Address);
  }

  void clear();

private:
  static constexpr unsigned Capacity = 16;

  Window refill(uint64_t Address);

  const PageTable &Table;
  unsigned Device;
  unsigned NextVictim = 0;
  uint64_t Generation = 0;
  llvm::SmallVector<Window, Capacity> Windows;
  llvm::SmallVector<std::shared_ptr<const Mapping>, Capacity> Owners;
};

} // namespace amdgpusim

#endif // SIMULATOR_MEMORY_PAGETABLE_H

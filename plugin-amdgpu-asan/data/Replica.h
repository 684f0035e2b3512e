//===- Replica.h - The two copies of a mapping, as last seen ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_DATA_REPLICA_H
#define OMPTARGET_ASAN_DATA_REPLICA_H

#include "data/Buffer.h"

namespace omptarget_asan::data {

/// Addresses here are the host's.
struct Replica {
  /// Its part of one page of host memory.
  struct Page {
    enum Note : uint8_t {
      /// The device's byte is uninitialized, and so never stale.
      Unwritten = 1,
      /// The host has written its byte, though maybe with the same value.
      Rewritten = 2,
    };

    /// Checked code has written it, or unchecked code was given it.
    bool IsDirty = false;
    /// A kernel may have written it since we last read it.
    bool IsPending = false;
    /// Unchecked code may have written the host's copy since that kernel.
    bool IsExcused = false;
    /// The serial numbers of directives.
    uint64_t DirtySince = 0, PendingSince = 0, ComparedAt = 0;
    /// The return address of the write that made it dirty, and its address.
    uint64_t FirstWriter = 0, FirstWritten = 0;
    /// A set of Notes for each byte, or nothing.
    std::vector<uint8_t> Notes;

    bool has(uint64_t Index, Note N) const {
      return !Notes.empty() && (Notes[Index] & N);
    }
  };

  /// A kernel, or a library that was given the device's copy.
  struct Writer {
    Directive Region;
    /// If not, it only writes through pointers that may lead anywhere.
    bool IsLikely;
  };

  Replica(Buffer &Storage, std::shared_ptr<MappingRecord> Record);

  uint64_t deviceAddressOf(uint64_t Address) const {
    return Record->State.deviceAddressOf(Address);
  }
  Range deviceRangeOf(Range R) const {
    return {deviceAddressOf(R.Begin), deviceAddressOf(R.End)};
  }
  Page &pageAt(uint64_t Address) {
    return Pages[Address / PageSize - Host.Begin / PageSize];
  }
  /// All of the Page that holds \p Address.
  Range pageAround(uint64_t Address) const {
    uint64_t Base = llvm::alignDown(Address, PageSize);
    return intersect(Host, {Base, Base + PageSize});
  }
  /// All of the Pages that hold \p R.
  Range pagesAround(Range R) const {
    return intersect(Host, {llvm::alignDown(R.Begin, PageSize),
                            llvm::alignTo(R.End, PageSize)});
  }
  llvm::MutableArrayRef<uint8_t> hostBytes(Range R) {
    return {&HostSeen[R.Begin - Host.Begin], R.size()};
  }
  llvm::MutableArrayRef<uint8_t> deviceBytes(Range R) {
    return {&DeviceSeen[R.Begin - Host.Begin], R.size()};
  }

  /// Gives \p N to the bytes of \p R that \p Which selects, and takes it from
  /// the others. An empty mask selects none.
  void setNotes(Range R, Page::Note N, llvm::ArrayRef<uint8_t> Which);
  void addNotes(Range R, Page::Note N, llvm::ArrayRef<uint8_t> Which);
  /// Returns whether the page at \p Address was clean.
  bool makeDirty(uint64_t Address, uint64_t Serial);
  /// Returns whether any page was not pending yet.
  bool addWriter(const Writer &W);
  /// Those that ran from directive \p Serial on, and most likely wrote.
  llvm::SmallVector<Directive, 0> writersSince(uint64_t Serial) const;

  Buffer &Storage;
  const std::shared_ptr<MappingRecord> Record;
  const Range Host;

  std::vector<uint8_t> HostSeen, DeviceSeen;
  std::vector<Page> Pages;
  /// The addresses of the dirty pages, and maybe of some that no longer are.
  std::vector<uint64_t> DirtyPages;
  uint64_t NumPending = 0;
  /// The last directive at which all dirty pages were compared.
  MapItem LastCompared;
  /// The serial number of the last launch that may have written it.
  uint64_t LastWritten = 0;
  /// Where the search for writes that nobody has seen goes on.
  uint64_t NextToAudit;

  /// The host's memory has been freed, or never was there.
  bool IsOrphan = false;
  /// Unchecked code may have kept a pointer to the host's copy.
  bool IsExposed = false;
  /// It has had such a write since the last launch that may have written it.
  bool HasUnseenWrite = false;

private:
  /// The latest, oldest first. A region in a loop is here once.
  llvm::SmallVector<Writer, 0> Writers;
};

} // namespace omptarget_asan::data

#endif // OMPTARGET_ASAN_DATA_REPLICA_H

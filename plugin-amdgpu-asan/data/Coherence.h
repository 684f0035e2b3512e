//===- Coherence.h - Finds which copy of a byte is stale --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A byte is stale in one copy if another was written later, with another value.
// Neither side's writes are recorded as they happen. They are found by
// comparing:
//
//   a kernel is about to run   the host's dirty pages with what they held,
//                              which makes bytes stale on the device;
//   the host is about to use   the device's page with what it held, which makes
//   a page that is pending     bytes stale on the host.
//
// So each side's writes are taken in before the other's begin. Only a write of
// the value that a stale byte already holds needs help, and both sides report
// those. Wherever the order of two writes is in doubt, neither copy is stale.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_DATA_COHERENCE_H
#define OMPTARGET_ASAN_DATA_COHERENCE_H

#include "data/HostWatch.h"
#include "data/Replica.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/Endian.h"

namespace omptarget_asan::data {

/// Addresses here are the host's. Its user lets one thread at a time call it.
class Coherence {
public:
  /// \p IsDeviceAddress may err towards true.
  explicit Coherence(std::function<bool(uint64_t)> IsDeviceAddress)
      : IsDeviceAddress(std::move(IsDeviceAddress)) {}

  // Mappings.

  /// The device's copy is uninitialized, unless \p Record's mapping is of
  /// memory that was there before.
  void add(Buffer &Storage, const std::shared_ptr<MappingRecord> &Record);
  /// Unless the device is gone, what it has written stays stale on the host.
  void remove(Replica &R, bool IsDeviceGone = false);
  /// New memory at the addresses of an orphan has been mapped as if it were
  /// new.
  void adopt(Replica &R);

  llvm::SmallVector<Replica *, 2> overlapping(Range Host);
  llvm::SmallVector<Replica *, 1> replicasIn(const Buffer &Storage);

  // Taking writes in.

  /// Those of kernels, in the pending pages around \p Host.
  void takeDeviceWrites(Replica &R, Range Host);
  /// Those of the host, in the pages around \p Host: in all, or only the dirty.
  void takeHostWrites(Replica &R, Range Host, bool OnlyDirty);
  /// All that a kernel must know before it reaches \p R. Also looks through up
  /// to \p AuditSize bytes for writes that nobody has seen.
  void prepareForKernel(Replica &R, uint64_t AuditSize);
  void noteKernelWrites(Replica &R, const Replica::Writer &W);

  // What the host does.

  /// Brings hostBytes() up to date in \p Host.
  void prepareForHost(Range Host);
  /// The program is about to write \p Host, from the code before \p Caller.
  void noteHostWrite(Range Host, uint64_t Caller);
  /// Unchecked code may write \p Host.
  void expose(Range Host, bool MayBeKept);
  /// Unchecked code may have written anything.
  void excuseHost();
  /// The life of \p Host has ended.
  void forget(Range Host);
  /// Whether the bad byte at \p Address still is, for all that values can tell.
  bool confirm(uint64_t Address);

  const BadBytes &hostBytes() const { return Bad; }
  /// As BadBytes::assign(). The caller must rewatch() them.
  void setHostBytes(uint64_t Begin, llvm::ArrayRef<uint8_t> Which,
                    const ReasonRef &Why, llvm::ArrayRef<uint8_t> Values);
  void clearHostBytes(Range Host) { Bad.clear(Host); }
  /// Has checked code call us for just those bytes of \p Host that need it.
  void rewatch(Range Host);

  /// Whether the two words point to the same thing, each on its own side.
  bool isSamePointer(uint64_t OnHost, uint64_t OnDevice);

  HostWatch Watch;
  /// The latest directive.
  MapItem Now;
  uint64_t NumBytesCompared = 0;

private:
  bool readCopy(Replica &R, uint64_t Begin, llvm::MutableArrayRef<uint8_t> To);
  void takeDevicePage(Replica &R, Range Page, llvm::ArrayRef<uint8_t> OnDevice,
                      llvm::ArrayRef<uint8_t> OnHost, Mask Written,
                      ReasonRef &Why);
  void takeHostPage(Replica &R, Range Page, llvm::ArrayRef<uint8_t> OnHost);
  void supersede(Replica &R, Range Host, llvm::ArrayRef<uint8_t> Written,
                 llvm::ArrayRef<uint8_t> Values, const ReasonRef &Why);

  std::function<bool(uint64_t)> IsDeviceAddress;
  BadBytes Bad;
  /// Those of one device do not overlap. Both go by the beginning.
  llvm::SmallMapVector<const Device *, std::map<uint64_t, Replica>, 4> ByHost;
  std::multimap<uint64_t, Replica *> ByDevice;
};

/// Calls \p Visit with the offset of each aligned pointer that lies in \p R.
template <typename VisitFn> void forEachPointer(Range R, VisitFn Visit) {
  for (uint64_t At = llvm::alignTo(R.Begin, sizeof(uint64_t));
       At + sizeof(uint64_t) <= R.End; At += sizeof(uint64_t))
    Visit(At - R.Begin);
}

inline uint64_t pointerAt(llvm::ArrayRef<uint8_t> Bytes, uint64_t Offset) {
  return llvm::support::endian::read64le(&Bytes[Offset]);
}

} // namespace omptarget_asan::data

#endif // OMPTARGET_ASAN_DATA_COHERENCE_H

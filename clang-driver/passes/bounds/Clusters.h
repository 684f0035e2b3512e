//===- Clusters.h - Accesses at fixed distances -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_BOUNDS_CLUSTERS_H
#define OMPTARGET_ASAN_BOUNDS_CLUSTERS_H

#include "IndexedBytes.h"

namespace omptarget_asan {

struct Access;

/// Such as a struct's fields, or the points of a stencil.
struct Cluster {
  /// A 32-bit index of the first member, and how the others' differ from it.
  struct NarrowIndex {
    llvm::Value *First;
    int32_t Lowest = 0;
    int32_t Highest = 0;
    /// The values on which all the members' extensions agree.
    int64_t Min = INT32_MIN;
    int64_t Max = UINT32_MAX;
  };

  /// Emits a pointer to the lowest byte that the members span.
  llvm::Value *createLowestPointer(llvm::IRBuilderBase &B) const;
  /// The bytes that the members span, if a window can stand for them.
  std::optional<IndexedBytes> asIndexed() const;
  /// Emits the lowest of those, as IndexedBytes does, before the first member.
  llvm::Value *createNarrowPointer() const;
  /// Has all members, which the first must dominate, count from that pointer.
  void addressFrom(llvm::Value *Lowest) const;

  /// Emits whether an index wraps, so that the distances are not as given. It
  /// leaves out what the test of the window finds.
  llvm::Value *createWraps(llvm::IRBuilderBase &B) const;
  /// Whether that emits anything.
  bool mayWrap() const;

  /// Emits whether the members may leave their argument's bounds whatever their
  /// index is, if that has few values, as that of a table has; else returns
  /// null. A smaller table fails this, and need not be overrun.
  llvm::Value *createMayLeaveTable(llvm::IRBuilderBase &B) const;
  /// The pointer to that table, or null.
  llvm::Value *table() const;

  /// In the order in which they were given.
  llvm::SmallVector<const Access *> Members;
  /// Where each lies, and the bytes that they span, counted from the first.
  llvm::SmallVector<int64_t> Offsets;
  int64_t Begin = 0;
  int64_t End = 0;
  llvm::SmallVector<NarrowIndex, 1> NarrowIndices;
};

/// Whether `A[I]` and `A[I + 1]` belong together even if `I` is an `int`.
enum class Distances : bool { Certain, UnlessWrapping };

/// False for an indirect call, and a copy whose size is variable or huge.
bool canCluster(const Access &A);

/// Leaves out those that cannot.
llvm::SmallVector<Cluster, 2> clusterAccesses(llvm::ArrayRef<Access> Accesses,
                                              Distances Kind);

/// The largest span, and alignment, of the fields that countNodeLoads() counts.
constexpr int64_t MaxNodeSize = 64;

/// How many of \p Accesses, from the first, load fields of one small struct
/// through a pointer that is being followed; or 0 if fewer than two do.
size_t countNodeLoads(llvm::ArrayRef<Access> Accesses);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_BOUNDS_CLUSTERS_H

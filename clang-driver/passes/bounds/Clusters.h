//===- Clusters.h - Accesses at fixed distances -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_BOUNDS_CLUSTERS_H
#define OMPTARGET_ASAN_BOUNDS_CLUSTERS_H

#include "llvm/IR/IRBuilder.h"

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

  /// Emits whether an index wraps, so that the distances are not as given.
  llvm::Value *createWraps(llvm::IRBuilderBase &B) const;

  /// Emits whether the members may leave their argument's bounds whatever their
  /// index is, if that has few values, as that of a table has; else returns
  /// null. A smaller table fails this, and need not be overrun.
  llvm::Value *createMayLeaveTable(llvm::IRBuilderBase &B) const;
  bool isTableLookUp() const;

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

/// Leaves out calls and copies, since checks are elided only for a whole
/// instruction.
llvm::SmallVector<Cluster, 2> clusterAccesses(llvm::ArrayRef<Access> Accesses,
                                              Distances Kind);

/// The largest span, and alignment, of the fields that countNodeLoads() counts.
constexpr int64_t MaxNodeSize = 64;

/// How many of \p Accesses, from the first, load fields of one small struct
/// through a pointer that is being followed; or 0 if fewer than two do.
size_t countNodeLoads(llvm::ArrayRef<Access> Accesses);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_BOUNDS_CLUSTERS_H

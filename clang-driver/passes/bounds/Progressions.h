//===- Progressions.h - Indices at a run-time stride ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The planes of a struct of arrays, and the rows of a stencil, are reached as
// A[I + K * N] for several constants K. A window is an interval, so it holds
// all those indices if it holds the outermost two, and N is too small for them
// to have wrapped in between.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_BOUNDS_PROGRESSIONS_H
#define OMPTARGET_ASAN_BOUNDS_PROGRESSIONS_H

#include "Clusters.h"
#include "IndexSum.h"

namespace omptarget_asan {

/// Finds the clusters whose tests stand for all that it is given.
class Progressions {
public:
  /// Whether \p C can join two others, and so would add no test.
  bool continues(const Cluster &C) const;
  /// \p C must outlive this.
  void add(const Cluster &C);

  /// Those that are at the end of a progression, or in none.
  llvm::SmallVector<const Cluster *> ends() const;
  /// Emits whether a stride is too long. It needs only what the ends' indices
  /// do.
  llvm::Value *createWraps(llvm::IRBuilderBase &B) const;

private:
  /// A cluster's bytes, with their index taken apart.
  struct Member {
    explicit Member(const Cluster &C);
    /// The one term in whose factor it differs from \p Other, or null.
    llvm::Value *findStride(const Member &Other) const;
    int64_t factorOf(llvm::Value *Term) const;

    const Cluster *C;
    std::optional<IndexedBytes> Bytes;
    /// Empty if it can be in no progression.
    std::optional<IndexSum> Index;
    bool IsSigned = false;
  };

  struct Progression {
    bool admits(const Member &M) const;

    Member Lowest, Highest;
    /// Null while those are one.
    llvm::Value *Stride = nullptr;
    bool HasInnerMembers = false;
  };

  llvm::SmallVector<Progression, 0> All;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_BOUNDS_PROGRESSIONS_H

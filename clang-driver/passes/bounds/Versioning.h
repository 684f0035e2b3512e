//===- Versioning.h - Run code unchecked where that is safe -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One test of a whole range can stand for many checks:
//
//   if (anyLane(the range leaves the known bounds))
//     a copy of the code, which checks each access;
//   else
//     the code, without those checks;
//
// The test never reports, so it may be too strict, and may cover accesses that
// will not happen. Every report comes from the access itself.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_BOUNDS_VERSIONING_H
#define OMPTARGET_ASAN_BOUNDS_VERSIONING_H

#include "IndexedBytes.h"

namespace omptarget_asan {

struct Cluster;

/// Stands for a range's test until InsertChecksPass, which has the bounds.
struct RangeQuery {
  /// Emits whether \p Size bytes at \p Pointer may leave the known bounds,
  /// after a cache that does not hold them has been refilled; or whether the
  /// bytes that lie \p Distance from them may leave the same bounds.
  static llvm::Value *create(llvm::IRBuilderBase &B, llvm::Value *Pointer,
                             uint64_t Size, llvm::Value *Distance = nullptr);
  static std::optional<RangeQuery> match(llvm::Instruction &I);

  llvm::Value *pointer() const { return Call->getArgOperand(0); }
  llvm::Value *size() const { return Call->getArgOperand(1); }
  /// Null if there is none.
  llvm::Value *distance() const;

  llvm::CallInst *Call;
};

/// The same for the test of a window.
struct WindowQuery {
  /// Emits whether the index of \p Bytes may lie outside its window.
  static llvm::Value *create(llvm::IRBuilderBase &B, const IndexedBytes &Bytes);
  static std::optional<WindowQuery> match(llvm::Instruction &I);

  IndexedBytes bytes() const;

  llvm::CallInst *Call;
};

/// Once all queries have been answered.
void removeQueryDeclarations(llvm::Module &M);

/// Which successor of \p Block only a failed test leads to, if there is one.
std::optional<unsigned> findRareSuccessor(const llvm::BasicBlock &Block);

/// Whether \p I is in the copy that runs when a range's test fails.
bool isInFallback(const llvm::Instruction &I);

/// Whether that test was exact, so that \p I or a neighbour is all but sure to
/// need the hook.
bool isLikelyBad(const llvm::Instruction &I);

/// Whether \p V is the phi where a value meets its copy.
bool joinsVersions(const llvm::Value &V);

/// What such a phi, frozen or not, takes from the unchecked code; any other
/// \p V itself, less its freeze.
llvm::Value &findUncheckedVersion(llvm::Value &V);

/// Whether a block of the device heap may have been freed once \p I has run: by
/// this thread, or by one that it then synchronizes with.
bool mayEndHeapBlocks(const llvm::Instruction &I);

/// Whether a wave may run \p I from one of two copies.
bool canVersion(const llvm::Instruction &I);

/// Copies \p Region, which only \p Guard's unconditional branch enters. A wave
/// runs the copy if \p IsUnsafe holds in any lane, and else the original, where
/// the accesses of \p Covered go unchecked. If the test \p IsExact, their
/// copies are likely bad.
void versionRegion(llvm::BasicBlock &Guard,
                   llvm::ArrayRef<llvm::BasicBlock *> Region,
                   llvm::Value *IsUnsafe, llvm::ArrayRef<Cluster> Covered,
                   bool IsExact = false);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_BOUNDS_VERSIONING_H

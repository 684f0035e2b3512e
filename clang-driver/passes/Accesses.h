//===- Accesses.h - The collector of memory accesses ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every family of checks starts from this list and filters it for itself, so an
// access that one has proved safe is still there for the next. It depends on no
// pass, and serves both a file's compilation and the device link.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_ACCESSES_H
#define OMPTARGET_ASAN_PASSES_ACCESSES_H

#include "omptarget-asan/Queue.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/Instructions.h"
#include <optional>

namespace llvm {
class DominatorTree;
class Loop;
class SCEV;
class ScalarEvolution;
} // namespace llvm

namespace omptarget_asan {

/// In iteration I, from 0 to LastIteration, an access is at Start + I * Stride.
/// That holds if no index overflows, as ScalarEvolution believes nsw and nuw.
struct LoopRange {
  const llvm::SCEV *Start;
  /// In bytes; signed.
  const llvm::SCEV *Stride;
  const llvm::SCEV *LastIteration;
  /// Whether successive iterations leave no gap.
  bool IsDense = false;
  /// Whether every iteration, the last included, makes the access.
  bool IsUnconditional = false;
};

/// One use of memory by an instruction. A memcpy has two, the read first.
struct Access {
  /// ReadWrite is an atomic update, and Call is an indirect call.
  enum Direction : uint8_t { Read, Write, ReadWrite, Call };

  llvm::Use *Pointer;
  Direction Kind;
  llvm::AtomicOrdering Ordering;
  /// In bytes.
  llvm::Value *Size;
  /// The size of a scalar, or of a vector's element; else 0.
  uint32_t ElementSize;
  llvm::Align Alignment;

  llvm::Instruction &instruction() const {
    return *llvm::cast<llvm::Instruction>(Pointer->getUser());
  }
  bool reads() const { return Kind == Read || Kind == ReadWrite; }
  bool writes() const { return Kind == Write || Kind == ReadWrite; }
  bool isAtomic() const { return Ordering != llvm::AtomicOrdering::NotAtomic; }
  /// What a report calls it.
  abi::AccessInfo::Type type() const;
  std::optional<uint64_t> fixedSize() const;

  /// Whether the source has opted it out, or it reaches only what the dispatch
  /// or the OpenMP runtime keeps for itself.
  bool isExempt() const;
  /// Where the source has it, even if the optimizer has moved it.
  llvm::DebugLoc location() const;
  /// Its addresses in one run of \p L, which holds it, if they are affine and
  /// the number of iterations is known.
  std::optional<LoopRange> rangeIn(const llvm::Loop &L,
                                   llvm::ScalarEvolution &SE,
                                   const llvm::DominatorTree &DT) const;
};

llvm::SmallVector<Access, 2> accessesOf(llvm::Instruction &I);
/// All accesses in the reachable code of \p F, in program order.
llvm::SmallVector<Access> collectAccesses(llvm::Function &F);

/// The one object that \p Pointer is derived from; null if there are more.
llvm::Value *findRoot(llvm::Value *Pointer);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PASSES_ACCESSES_H

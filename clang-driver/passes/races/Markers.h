//===- Markers.h - The markers of the race checks ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A marker is a call that keeps its order among the others, and is harmless in
// every other way. Object files hold those of accesses and of iterations, so
// their form may not change.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_RACES_MARKERS_H
#define OMPTARGET_ASAN_PASSES_RACES_MARKERS_H

#include "omptarget-asan/Races.h"
#include "llvm/IR/IRBuilder.h"
#include <optional>

namespace omptarget_asan::races {

void markModule(llvm::Module &M);

/// The attribute of a kernel whose threads all run it from its start, as in
/// CUDA. In any other, one thread runs what is outside parallel regions.
constexpr llvm::StringLiteral BareKernelAttribute = "omptarget-asan-bare";

/// What the source says of an access.
struct SourceFacts {
  /// An AccessKind, perhaps with IsLast and Combines.
  uint32_t Flags = 0;
  llvm::Align Alignment;
  abi::races::Idiom Context = abi::races::Idiom::None;
  /// See abi::races::Site.
  uint32_t InNowait = 0, AfterNowait = 0;
};

struct AccessMarker {
  /// \p Size and \p Stored have 64 bits.
  static void create(llvm::IRBuilderBase &B, llvm::Value *Pointer,
                     llvm::Value *Size, llvm::Value *Stored,
                     const SourceFacts &Facts);
  static std::optional<AccessMarker> match(llvm::Instruction &I);
  static std::vector<AccessMarker> findAll(llvm::Function &F);

  llvm::Value *pointer() const { return Call->getArgOperand(0); }
  llvm::Value *size() const { return Call->getArgOperand(1); }
  llvm::Value *stored() const { return Call->getArgOperand(2); }
  SourceFacts facts() const;
  abi::races::AccessKind kind() const {
    return abi::races::AccessKind(facts().Flags & abi::races::KindMask);
  }

  // What the link has planned. An argument counts from 1, and 0 is none.

  void setPlan(uint32_t Site, uint32_t Argument) const;
  uint32_t site() const;
  uint32_t argument() const;

  llvm::CallInst *Call;
};

/// Begins an iteration of a loop that is shared out among all threads of all
/// teams, so that no two have the same number.
struct IterationMarker {
  static void create(llvm::IRBuilderBase &B, llvm::Value *Number,
                     uint64_t Loop);
  static std::optional<IterationMarker> match(llvm::Instruction &I);

  llvm::Value *number() const { return Call->getArgOperand(0); }
  /// Tells the loops of the source apart.
  llvm::Value *loop() const { return Call->getArgOperand(1); }

  llvm::CallInst *Call;
};

struct OrderMarker {
  enum Event : uint32_t {
    // Around the call that starts a parallel region.
    Fork,
    Join,
    // In each thread that runs the region. Either may come twice.
    Enter,
    Leave,
    Barrier,
    Acquire,
    Release,
  };

  /// For a Fork, \p IsActive is the region's `if` clause.
  static void create(llvm::IRBuilderBase &B, Event What,
                     llvm::Value *IsActive = nullptr);
  static std::optional<OrderMarker> match(llvm::Instruction &I);

  Event event() const;
  llvm::Value *isActive() const { return Call->getArgOperand(1); }

  llvm::CallInst *Call;
};

/// Whether \p I is the marker of an access or of an order.
bool needsClock(llvm::Instruction &I);

} // namespace omptarget_asan::races

#endif // OMPTARGET_ASAN_PASSES_RACES_MARKERS_H

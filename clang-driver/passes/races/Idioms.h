//===- Idioms.h - What the source means by an access ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A report's cure follows from these. They never bear on a verdict.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_RACES_IDIOMS_H
#define OMPTARGET_ASAN_PASSES_RACES_IDIOMS_H

#include "Accesses.h"
#include "DeviceRuntime.h"
#include "Markers.h"
#include "llvm/ADT/DenseMap.h"

namespace omptarget_asan::races {

constexpr llvm::StringLiteral ParallelReductionName =
    "__kmpc_nvptx_parallel_reduce";
constexpr llvm::StringLiteral TeamsReductionName = "__kmpc_nvptx_teams_reduce";

/// Whether the compiler has made \p F for the runtime's part of a reduction. It
/// moves and combines only private copies.
bool servesReduction(const llvm::Function &F);

/// The idioms of the loads and stores of a function that is not yet optimized.
llvm::DenseMap<const llvm::Instruction *, abi::races::Idiom>
findIdioms(llvm::ArrayRef<Access> Accesses, const llvm::DominatorTree &DT);

/// Knows the worksharing constructs of a module that end in no barrier.
class NowaitConstructs {
public:
  explicit NowaitConstructs(llvm::Module &M);

  /// Sets the lines of those that \p I is in and follows.
  void describe(const llvm::Instruction &I, SourceFacts &Facts) const;

private:
  /// Gives \p Line to the instructions that follow \p Start, and returns those
  /// at which that ends: the next for which \p Stops holds on each path.
  using Lines = llvm::DenseMap<const llvm::Instruction *, uint32_t>;
  static llvm::SmallVector<const llvm::Instruction *>
  spread(const llvm::Instruction &Start,
         bool (*Stops)(const llvm::Instruction &), Lines &Found, uint32_t Line);
  void add(const llvm::CallBase &Begin);

  Lines Inside, After;
};

} // namespace omptarget_asan::races

#endif // OMPTARGET_ASAN_PASSES_RACES_IDIOMS_H

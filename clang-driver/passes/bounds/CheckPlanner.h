//===- CheckPlanner.h - What each check tests -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Groups a function's accesses into tests, and finds the bounds for each.
// Checks obscure where pointers come from, so plan all before placing any.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_BOUNDS_CHECKPLANNER_H
#define OMPTARGET_ASAN_BOUNDS_CHECKPLANNER_H

#include "Accesses.h"
#include "BoundsCaches.h"
#include "IndexWindows.h"

namespace omptarget_asan::bounds {

struct Site {
  Access A;
  llvm::DebugLoc Location;
  /// Whether all lanes access the same bytes.
  bool IsUniform;
};

/// What some bytes can be compared with.
struct Reference {
  BoundsSource Source;
  /// The cheaper way, where there is one.
  std::optional<IndexWindows::TestID> Window;
  /// As in a RangeQuery.
  llvm::WeakTrackingVH Distance = nullptr;
};

/// One test: of an access, of the fields of a node, or of an update.
struct Plan {
  llvm::SmallVector<Site, 1> Sites;
  /// The sites are a load and then a store of the same bytes.
  bool IsUpdate = false;
  /// The bytes to test, counted from the first site's pointer.
  int64_t Begin = 0;
  llvm::Value *Size = nullptr;
  Reference Against;
};

/// Whether a harmless global address can stand in for that of \p A.
bool canRedirect(const Access &A);

class CheckPlanner {
public:
  CheckPlanner(FixedBounds &Fixed, BoundsCaches &Caches, IndexWindows &Windows,
               const llvm::UniformityInfo &Uniformity)
      : F(Fixed.function()), Fixed(Fixed), Caches(Caches), Windows(Windows),
        Uniformity(Uniformity) {}

  Reference referenceFor(llvm::Instruction &Place, llvm::Value *Pointer,
                         llvm::Value *Size, llvm::Value *Distance = nullptr);
  llvm::SmallVector<Plan, 0> planChecks();

private:
  Reference referenceForCall(llvm::Instruction &Call);
  Site siteOf(const Access &A) const;

  llvm::Function &F;
  FixedBounds &Fixed;
  BoundsCaches &Caches;
  IndexWindows &Windows;
  const llvm::UniformityInfo &Uniformity;
};

} // namespace omptarget_asan::bounds

#endif // OMPTARGET_ASAN_BOUNDS_CHECKPLANNER_H

//===- Intervals.h - Reads between two barriers -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Only its own team reaches LDS, so an access can only race with those between
// the same two barriers. A tile is mostly written between one pair, and read
// many times between the next.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_RACES_INTERVALS_H
#define OMPTARGET_ASAN_PASSES_RACES_INTERVALS_H

#include "Markers.h"

namespace omptarget_asan::races {

/// The reads of LDS variables in \p Kernel that no write can meet. Its own code
/// must have all of its markers, and all writes to LDS must name their
/// variable.
llvm::SmallVector<AccessMarker> findUndisturbedReads(llvm::Function &Kernel);

} // namespace omptarget_asan::races

#endif // OMPTARGET_ASAN_PASSES_RACES_INTERVALS_H

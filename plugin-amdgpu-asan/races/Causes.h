//===- Causes.h - Why two accesses race -------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_RACES_CAUSES_H
#define OMPTARGET_ASAN_RACES_CAUSES_H

#include "races/Footprint.h"
#include "report/Report.h"

namespace omptarget_asan::races {

/// Two threads of one kernel.
struct KernelRace {
  void explain(Explanation &Out) const;

  std::optional<Site> Own, Other;
  bool IsOtherTeam = false;
  /// These are only known with Other, and the team not always.
  StackTrace OtherStack;
  std::optional<uint32_t> OtherTeam;
  uint32_t OtherThread = 0;
};

struct RegionAccess {
  Footprint::Type Source;
  MapItem Item;
  bool IsWrite;
  StackTrace Stack;
};

/// A deferred region or copy, and something that is not ordered after it.
struct UnorderedRegion {
  void explain(Explanation &Out) const;

  RegionAccess Earlier, Later;
  bool IsLaterDeferred;
};

} // namespace omptarget_asan::races

#endif // OMPTARGET_ASAN_RACES_CAUSES_H

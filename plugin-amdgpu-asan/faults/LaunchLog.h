//===- LaunchLog.h - The launches of one device -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_FAULTS_LAUNCHLOG_H
#define OMPTARGET_ASAN_FAULTS_LAUNCHLOG_H

#include "program/TargetRegion.h"
#include <deque>
#include <map>

namespace omptarget_asan {

/// Numbers launches from 1, and remembers the latest and those in flight.
class LaunchLog {
public:
  uint32_t begin(TargetRegion Region);
  void end(uint32_t Id);

  /// Null if that launch ended long ago.
  const TargetRegion *find(uint32_t Id) const;
  /// Oldest first.
  llvm::SmallVector<const TargetRegion *> inFlight() const;
  bool isIdle() const { return InFlight.empty(); }

private:
  uint32_t LastId = 0;
  std::map<uint32_t, TargetRegion> InFlight;
  /// Newest first.
  std::deque<std::pair<uint32_t, TargetRegion>> Ended;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_FAULTS_LAUNCHLOG_H

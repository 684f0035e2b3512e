//===- RegionChecker.h - Races with deferred regions ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The footprints of a deferred target task count for as long as it is pending
// (TaskGraph.h). Every later region, copy and access of the host is compared
// with them.
//
// The thread that makes such a task waits for it to finish, as OpenMP allows.
// So its footprints are there before the host goes on, and which of two
// unordered operations comes first is no matter of luck.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_RACES_REGIONCHECKER_H
#define OMPTARGET_ASAN_RACES_REGIONCHECKER_H

#include "Mutex.h"
#include "data/HostWatch.h"
#include "races/Footprint.h"
#include "races/TaskGraph.h"
#include <condition_variable>

namespace omptarget_asan::races {

struct RegionRace {
  /// The first is a pending task's.
  Footprint Earlier, Later;
  Overlap Common;
  /// Whether the second is a deferred task's too.
  bool IsLaterDeferred;
};

class RegionChecker {
public:
  RegionChecker();

  /// Until this is called, the host's accesses are not seen.
  abi::host_data::WatchTable attachHost();
  bool hasPendingTasks() const { return HasPending; }
  bool watches(Range Bytes, AccessKind Kind) const;

  /// Lets \p Edit change the graph.
  void editTasks(llvm::function_ref<void(TaskGraph &)> Edit);
  /// Returns false if \p Task has not finished in time.
  bool await(TaskId Task, std::chrono::seconds Patience);

  /// \p Task has done \p F.
  std::optional<RegionRace> add(TaskId Task, Footprint F);

private:
  void forget(TaskId Task) REQUIRES(M);
  void setWatch(Range Bytes, uint8_t Bits) REQUIRES(M);
  void renewWatch(Range Bytes) REQUIRES(M);

  Mutex M;
  std::condition_variable_any Changed;
  std::atomic<bool> HasPending = false;
  data::HostWatch Watch;
  TaskGraph Tasks GUARDED_BY(M);
  std::map<TaskId, std::vector<Footprint>> Pending GUARDED_BY(M);
};

} // namespace omptarget_asan::races

#endif // OMPTARGET_ASAN_RACES_REGIONCHECKER_H

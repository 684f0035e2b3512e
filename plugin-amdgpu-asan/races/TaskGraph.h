//===- TaskGraph.h - The order of deferred target tasks ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A deferred target task is pending from its creation until some code of the
// host is ordered after it: by a taskwait, the end of a taskgroup, a barrier,
// or a dependence. From then on any thread may have heard of its end, in ways
// that we cannot see. Until then, only those target tasks follow it that depend
// on it.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_RACES_TASKGRAPH_H
#define OMPTARGET_ASAN_RACES_TASKGRAPH_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include <functional>
#include <list>

namespace omptarget_asan::races {

/// All that we keep of most tasks. It fits the word that OMPT gives each. The
/// numbers wrap around, which can at worst end a task's pendency early.
struct TaskTag {
  /// 0 is unknown.
  uint64_t Id : 30;
  /// Its parallel region, and the barriers that its thread had passed in that.
  uint64_t Region : 20;
  uint64_t Phase : 14;
};
static_assert(sizeof(TaskTag) == 8);

using TaskId = uint32_t;

struct Dependence {
  static constexpr uint64_t AllMemory = UINT64_MAX;

  uint64_t Address;
  bool IsInput;
};

class TaskGraph {
public:
  /// The oldest of any more is taken for ordered.
  static constexpr size_t MaxPending = 256;

  /// \p Retired is told of each task that is no longer pending.
  explicit TaskGraph(std::function<void(TaskId)> Retired)
      : Retired(std::move(Retired)) {}

  void addTarget(TaskTag Task, TaskId Parent);
  /// \p Task has just been made. It may be the host's, or a mere wait.
  void addDependences(TaskId Task, TaskId Parent,
                      llvm::ArrayRef<Dependence> Dependences);
  void finish(TaskId Task);

  void beginTaskgroup(TaskId Task);
  void endTaskgroup(TaskTag Task);
  void endTaskwait(TaskId Task);
  void endBarrier(TaskTag Task);
  void endRegion(uint32_t Region);
  /// The host has seen that \p Task has done its work.
  void retire(TaskId Task);
  /// \p Task runs code of the host's, which may tell others what it follows.
  void retireAncestors(TaskId Task);

  bool isEmpty() const { return Targets.empty(); }
  bool isPending(TaskId Task) const { return find(Task); }
  /// Whether \p Task is pending, and will finish whatever the host does.
  bool isUnderWay(TaskId Task) const;
  /// Whether they are the same, or one depends on the other.
  bool areOrdered(TaskId A, TaskId B) const;

private:
  struct Node {
    TaskTag Tag;
    TaskId Parent;
    uint64_t Serial = 0;
    llvm::SmallVector<Dependence, 2> Dependences = {};
    /// The pending tasks that it follows, in order.
    llvm::SmallVector<TaskId, 0> Ancestors = {};
    bool IsDone = false;
    /// Whether it has had to wait for another task.
    bool IsBlocked = false;
  };

  const Node *find(TaskId Task) const;
  void retireIf(llvm::function_ref<bool(const Node &)> IsOrdered);

  std::function<void(TaskId)> Retired;
  /// The pending ones, oldest first.
  std::list<Node> Targets;
  uint64_t NumTargets = 0;
  /// The host's tasks that have dependences, until they finish.
  llvm::DenseMap<TaskId, Node> HostTasks;
  /// For each task, NumTargets at the beginning of its open taskgroups.
  llvm::DenseMap<TaskId, llvm::SmallVector<uint64_t, 2>> Taskgroups;
};

} // namespace omptarget_asan::races

#endif // OMPTARGET_ASAN_RACES_TASKGRAPH_H

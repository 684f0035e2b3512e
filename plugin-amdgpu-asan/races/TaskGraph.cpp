//===- TaskGraph.cpp - The order of deferred target tasks -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TaskGraph.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace omptarget_asan::races;

const TaskGraph::Node *TaskGraph::find(TaskId Task) const {
  auto It = find_if(reverse(Targets),
                    [&](const Node &N) { return N.Tag.Id == Task; });
  return It == Targets.rend() ? nullptr : &*It;
}

void TaskGraph::retireIf(function_ref<bool(const Node &)> IsOrdered) {
  SmallDenseSet<TaskId, 8> Ordered;
  for (const Node &N : Targets) {
    if (!IsOrdered(N))
      continue;
    Ordered.insert(N.Tag.Id);
    Ordered.insert(N.Ancestors.begin(), N.Ancestors.end());
  }
  if (Ordered.empty())
    return;
  Targets.remove_if([&](const Node &N) { return Ordered.contains(N.Tag.Id); });
  for (Node &N : Targets)
    erase_if(N.Ancestors, [&](TaskId Task) { return Ordered.contains(Task); });
  for_each(Ordered, Retired);
}

void TaskGraph::retire(TaskId Task) {
  retireIf([&](const Node &N) { return N.Tag.Id == Task; });
}

void TaskGraph::retireAncestors(TaskId Task) {
  if (const Node *Own = find(Task))
    retireIf(
        [&](const Node &N) { return binary_search(Own->Ancestors, N.Tag.Id); });
}

void TaskGraph::addTarget(TaskTag Task, TaskId Parent) {
  if (Targets.size() == MaxPending)
    retire(Targets.front().Tag.Id);
  Targets.push_back({Task, Parent, NumTargets++});
}

static bool conflict(Dependence A, Dependence B) {
  return !(A.IsInput && B.IsInput) &&
         (A.Address == B.Address || A.Address == Dependence::AllMemory ||
          B.Address == Dependence::AllMemory);
}

void TaskGraph::addDependences(TaskId Task, TaskId Parent,
                               ArrayRef<Dependence> Dependences) {
  auto Precedes = [&](const Node &N) {
    return N.Parent == Parent && any_of(N.Dependences, [&](Dependence A) {
             return any_of(Dependences,
                           [&](Dependence B) { return conflict(A, B); });
           });
  };
  auto *Own = const_cast<Node *>(find(Task));
  if (!Own) {
    retireIf(Precedes);
    HostTasks[Task] = {{}, Parent, 0, to_vector<2>(Dependences)};
    return;
  }
  Own->IsBlocked = any_of(make_second_range(HostTasks), Precedes);
  DenseSet<TaskId> Ancestors;
  // Newest first, so that of a chain only the last is merged.
  for (const Node &N : reverse(Targets)) {
    if (!Precedes(N) || !Ancestors.insert(N.Tag.Id).second)
      continue;
    Own->IsBlocked |= !N.IsDone;
    Ancestors.insert(N.Ancestors.begin(), N.Ancestors.end());
  }
  Own->Ancestors.assign(Ancestors.begin(), Ancestors.end());
  sort(Own->Ancestors);
  Own->Dependences.assign(Dependences.begin(), Dependences.end());
}

void TaskGraph::finish(TaskId Task) {
  if (auto *Own = const_cast<Node *>(find(Task)))
    Own->IsDone = true;
  HostTasks.erase(Task);
}

void TaskGraph::beginTaskgroup(TaskId Task) {
  Taskgroups[Task].push_back(NumTargets);
}

void TaskGraph::endTaskgroup(TaskTag Task) {
  SmallVector<uint64_t, 2> &Open = Taskgroups[Task.Id];
  uint64_t First = Open.empty() ? 0 : Open.pop_back_val();
  if (Open.empty())
    Taskgroups.erase(Task.Id);
  // Its descendants, and what other threads have made meanwhile.
  retireIf([&](const Node &N) { return N.Serial >= First; });
}

void TaskGraph::endTaskwait(TaskId Task) {
  retireIf([&](const Node &N) { return N.Parent == Task; });
}

void TaskGraph::endBarrier(TaskTag Task) {
  retireIf([&](const Node &N) {
    return N.Tag.Region == Task.Region && N.Tag.Phase == Task.Phase;
  });
}

void TaskGraph::endRegion(uint32_t Region) {
  retireIf([&](const Node &N) { return N.Tag.Region == Region; });
}

bool TaskGraph::isUnderWay(TaskId Task) const {
  const Node *Own = find(Task);
  return Own && !Own->IsDone && !Own->IsBlocked;
}

bool TaskGraph::areOrdered(TaskId A, TaskId B) const {
  auto Follows = [&](TaskId Later, TaskId Earlier) {
    const Node *Own = find(Later);
    return Own && binary_search(Own->Ancestors, Earlier);
  };
  return A == B || Follows(A, B) || Follows(B, A);
}

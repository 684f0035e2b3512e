//===- Scheduler.cpp - Shares the host's threads among kernels ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "execute/Scheduler.h"

#include "llvm/Support/Threading.h"

#include <cfenv>

using namespace llvm;

namespace amdgpusim {

void Scheduler::stop() {
  {
    std::lock_guard Lock(Mutex);
    IsStopping = true;
  }
  HasWork.notify_all();
  for (std::thread &Thread : Threads)
    Thread.join();
  Threads.clear();
  // Their registers and caches still hold addresses from past launches, which
  // must not outlive them as references in the host's heap.
  Spare.clear();
  IsStopping = false;
}

void Scheduler::submit(std::shared_ptr<Dispatch> Launch) {
  Table.forgetPageableMemory();
  Launch->Counts = &Stats.kernel(Launch->name());
  Launch->Counts->Launches.fetch_add(1, std::memory_order_relaxed);
  Stats.update();
  uint64_t Groups = SaturatingMultiply(
      Launch->groupsIn(0) * Launch->groupsIn(1), Launch->groupsIn(2));

  {
    std::lock_guard Lock(Mutex);
    Launch->Id = ++LastId;
    Progress &New = Active.emplace_back();
    New.Launch = std::move(Launch);
    New.Groups = Groups;
    if (Threads.empty()) {
      uint64_t Count = Options.Threads;
      if (!Count)
        Count =
            std::min<uint64_t>(hardware_concurrency().compute_thread_count(),
                               Options.ResidentGroups);
      while (Threads.size() < Count)
        Threads.emplace_back([this] { work(); });
    }
  }
  if (Groups == 1)
    HasWork.notify_one();
  else
    HasWork.notify_all();
}

bool Scheduler::canStartGroup(const Progress &P) const {
  return P.Started < P.Groups && !P.Launch->IsCancelled &&
         P.Running + P.Paused.size() < Options.ResidentGroups;
}

std::optional<Scheduler::Turn> Scheduler::nextTurn() {
  for (auto P = Active.begin(); P != Active.end();) {
    bool CanStart = canStartGroup(*P);
    if (!CanStart && P->Paused.empty()) {
      // With nothing running either, it was cancelled before it began.
      P = P->Running ? std::next(P) : Active.erase(P);
      continue;
    }

    Turn Next = {P, nullptr, std::nullopt};
    if (CanStart && (P->PrefersNew || P->Paused.empty())) {
      Next.NewIndex = P->Started++;
      if (Spare.empty())
        Spare.push_back(std::make_unique<Workgroup>(Options, Images));
      Next.Group = std::move(Spare.back());
      Spare.pop_back();
    } else {
      Next.Group = std::move(P->Paused.front());
      P->Paused.pop_front();
    }
    P->PrefersNew = !Next.NewIndex;
    ++P->Running;
    Active.splice(Active.end(), Active, P);
    return Next;
  }
  return std::nullopt;
}

Workgroup::Outcome Scheduler::run(Turn &T, PageTableCache &Memory) const {
  Dispatch &Launch = *T.Of->Launch;
  if (Launch.IsCancelled)
    return Workgroup::Outcome::Finished;

  auto Fail = [&](const Fault &Cause) {
    Stats.update();
    if (!Launch.IsCancelled.exchange(true))
      Launch.OnEnd(Cause);
    return Workgroup::Outcome::Faulted;
  };
  if (T.NewIndex)
    if (Error Err = T.Group->start(Launch, *T.NewIndex))
      return Fail({FaultKind::Unsupported, 0, toString(std::move(Err))});

  Workgroup::Outcome Result = T.Group->takeTurn(Memory);
  if (Result == Workgroup::Outcome::Faulted)
    return Fail(T.Group->fault());
  Stats.updateIfStale();
  return Result;
}

/// Returns the dispatch if this was its last turn.
std::shared_ptr<Dispatch> Scheduler::endTurn(Turn &T, bool IsOver) {
  Progress &P = *T.Of;
  --P.Running;
  if (IsOver)
    Spare.push_back(std::move(T.Group));
  else
    P.Paused.push_back(std::move(T.Group));
  if (P.Running || !P.Paused.empty() || canStartGroup(P))
    return nullptr;
  std::shared_ptr<Dispatch> Ended = std::move(P.Launch);
  Active.erase(T.Of);
  return Ended;
}

void Scheduler::work() {
  // A thread inherits its creator's, which -ffast-math may have changed.
  std::fesetenv(FE_DFL_ENV);
  std::deque<PageTableCache> Memory;
  for (unsigned Device = 0; Device < Options.Devices; ++Device)
    Memory.emplace_back(Table, Device);

  unsigned StalledTurns = 0;
  std::unique_lock Lock(Mutex);
  while (!IsStopping) {
    std::optional<Turn> Next = nextTurn();
    if (!Next) {
      // An idle thread must not keep freed memory alive.
      for (PageTableCache &OfDevice : Memory)
        OfDevice.clear();
      HasWork.wait(Lock);
      continue;
    }

    Lock.unlock();
    Workgroup::Outcome Result =
        run(*Next, Memory[Next->Of->Launch->Code->device()]);
    // If all workgroups wait, it is for a thread that may need this core.
    StalledTurns = Result == Workgroup::Outcome::Stalled ? StalledTurns + 1 : 0;
    if (StalledTurns > Options.ResidentGroups) {
      StalledTurns = 0;
      std::this_thread::yield();
    }
    Lock.lock();

    bool IsOver = Result == Workgroup::Outcome::Finished ||
                  Result == Workgroup::Outcome::Faulted;
    if (std::shared_ptr<Dispatch> Ended = endTurn(*Next, IsOver)) {
      Lock.unlock();
      Stats.update();
      if (!Ended->IsCancelled)
        Ended->OnEnd(std::nullopt);
      Ended.reset();
      Lock.lock();
    }
  }
}

} // namespace amdgpusim

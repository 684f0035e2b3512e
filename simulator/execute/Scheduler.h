//===- Scheduler.h - Shares the host's threads among kernels ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Threads take turns with the dispatches of all devices, round-robin, and run
// one workgroup for one bounded turn. So a kernel that spins starves nothing
// that has started, and no other dispatch. It does starve its own workgroups
// beyond the resident limit, as it would on hardware.
//
// The mutex guards all the lists. A workgroup is either in a list or owned by
// the one thread that runs it, so the mutex also orders each turn before the
// next, and a dispatch's last turn before its completion.
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_EXECUTE_SCHEDULER_H
#define SIMULATOR_EXECUTE_SCHEDULER_H

#include "execute/Workgroup.h"

#include <condition_variable>
#include <deque>
#include <list>
#include <thread>

namespace amdgpusim {

class Scheduler {
public:
  Scheduler(const Config &Options, const PageTable &Table, CodeMap &Images,
            Statistics &Stats)
      : Options(Options), Table(Table), Images(Images), Stats(Stats) {}
  Scheduler(const Scheduler &) = delete;
  ~Scheduler() { stop(); }

  const Config &options() const { return Options; }
  const PageTable &pageTable() const { return Table; }
  CodeMap &code() const { return Images; }

  /// Ends the threads, whatever is still running, until the next submit().
  void stop();

  /// \p Launch has at least one workgroup.
  void submit(std::shared_ptr<Dispatch> Launch);

private:
  struct Progress {
    std::shared_ptr<Dispatch> Launch;
    uint64_t Groups = 0;
    uint64_t Started = 0;
    /// Workgroups that a thread is running.
    unsigned Running = 0;
    std::deque<std::unique_ptr<Workgroup>> Paused;
    /// New and paused workgroups alternate.
    bool PrefersNew = true;
  };
  using ProgressRef = std::list<Progress>::iterator;

  struct Turn {
    ProgressRef Of;
    std::unique_ptr<Workgroup> Group;
    /// Set if the workgroup has yet to start.
    std::optional<uint64_t> NewIndex;
  };

  void work();
  std::optional<Turn> nextTurn();
  bool canStartGroup(const Progress &P) const;
  Workgroup::Outcome run(Turn &T, PageTableCache &Memory) const;
  std::shared_ptr<Dispatch> endTurn(Turn &T, bool IsOver);

  const Config &Options;
  const PageTable &Table;
  CodeMap &Images;
  Statistics &Stats;

  std::mutex Mutex;
  std::condition_variable HasWork;
  std::list<Progress> Active;
  std::vector<std::unique_ptr<Workgroup>> Spare;
  std::vector<std::thread> Threads;
  uint64_t LastId = 0;
  bool IsStopping = false;
};

} // namespace amdgpusim

#endif // SIMULATOR_EXECUTE_SCHEDULER_H

//===- Sanitizer.h - The sanitizer's host side ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// libomptarget/ tells this one object what the program does. One mutex guards
// all of its state, and is held while a report is made, so reports never mix.
// Under it we allocate and copy, but never wait for a kernel.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PLUGIN_SANITIZER_H
#define OMPTARGET_ASAN_PLUGIN_SANITIZER_H

#include "Mutex.h"
#include "launch/CheckedDevice.h"
#include "launch/CopiedPointers.h"
#include "memory/AdoptedMemory.h"
#include "memory/Allocator.h"
#include "memory/LockedMemory.h"
#include "options/Options.h"
#include "queue/Watchdog.h"
#include "report/HostFaults.h"
#include "report/Reporter.h"
#include "report/Symbolizer.h"
#include <atomic>

namespace omptarget_asan {

/// A directive or an OpenMP routine, in the middle of its work.
struct Operation {
  /// Called only for a report, since it takes time to capture a stack.
  std::function<Event()> Where;
  /// The item of a clause that it is working on, if any.
  llvm::StringRef Item;
  bool AllowUnknown = false;
};

class Sanitizer {
public:
  /// It is never destroyed, since kernels may run until the process ends.
  static Sanitizer &get();

  /// Memory is recorded before the checks are on, as a library may bring them.
  bool isRecording() const { return Opts.Enable != Options::Switch::Off; }
  bool isEnabled() const { return Enabled; }

  // Devices and images.

  /// The program holds the file \p Bytes, and may later load it.
  void noticeImage(llvm::StringRef Bytes);
  void attach(Device &D);
  llvm::Error detach(Device &D);
  /// \p HeapSize is what the program may take from the device heap.
  llvm::Expected<const Image *> loadImage(Device &D, llvm::StringRef Bytes,
                                          Image::FindGlobalFn FindGlobal,
                                          uint64_t HeapSize);

  // Memory.

  /// \p HostAddress is that of the data which it is to hold a copy of, or 0.
  llvm::Expected<uint64_t> allocate(Device &D, uint64_t Size, MemoryKind Kind,
                                    uint64_t HostAddress);
  /// Returns false if \p Address is not from allocate().
  llvm::Expected<bool> free(uint64_t Address);
  /// Lets \p Edit describe the allocation that holds \p Address.
  void annotate(uint64_t Address, llvm::function_ref<void(Allocation &)> Edit);
  void addForeign(Range R);
  bool removeForeign(uint64_t Begin);
  LockedMemory &lockedMemory() { return Locked; }
  /// Accepts the memory at \p Address if another library has given it to \p D.
  void adoptForeign(Device &D, uint64_t Address);
  /// Returns false if \p Bytes is not memory of ours.
  bool setPoison(Range Bytes, bool Poison);

  // Checks on the host. Each reports what is bad, and returns false for it.

  bool checkTransfer(Device &D, const TransferEnd &From, const TransferEnd &To,
                     const Operation &Current);
  void reportOversizedItem(Device &D, Range Bytes, uint64_t Anchor,
                           bool IsWrite, const Operation &Current);
  bool checkTargetFree(Device &D, uint64_t Address, const Operation &Current);
  bool checkHostFree(uint64_t Address);

  // Kernels.

  llvm::Expected<LaunchPlan> planLaunch(Device &D, const Image &I,
                                        LaunchRequest Request);
  void noteUncheckedLaunch();
  /// Reports what kernels have found, as some have just ended.
  void drainQueues(Producers Kernels);
  /// The same, from the handler of a trap or a memory fault.
  void drainQueuesAndDie();

  void warnOnce(llvm::StringRef Message);
  void atExit();

private:
  explicit Sanitizer(const Options &Opts);

  void enable() REQUIRES(M);
  CheckedDevice &stateOf(Device &D) REQUIRES(M);
  llvm::Error allowPoisonEverywhere() REQUIRES(M);
  ProgramState programState(bool CanReadDevices = true) REQUIRES(M) {
    return {Map, Memory, Symbols, CanReadDevices};
  }
  void report(Report R, const Operation &Current) REQUIRES(M);
  void reportLeaks(Device &D) REQUIRES(M);
  void settleCounts(CheckedDevice &State) REQUIRES(M);
  void drain(FaultQueue::Clock::duration Patience, bool CanReadDevices,
             Producers Kernels = Producers::MayBeActive) REQUIRES(M);

  const Options Opts;
  std::atomic<bool> Enabled = false;
  /// Every block lies between these, so most calls of free() need no lock.
  std::atomic<uint64_t> Lowest = UINT64_MAX, Highest = 0;
  LockedMemory Locked;

  Mutex M;
  AllocationMap Map GUARDED_BY(M);
  Allocator Memory GUARDED_BY(M);
  AdoptedMemory Adopted GUARDED_BY(M);
  CopiedPointers Copied GUARDED_BY(M);
  Symbolizer Symbols GUARDED_BY(M);
  Reporter Reports GUARDED_BY(M);
  std::vector<std::unique_ptr<CheckedDevice>> Devices GUARDED_BY(M);
  Statistics Stats GUARDED_BY(M);
  /// A faulting instruction, whose count goes on rising after its report.
  struct Tally {
    Device *Where;
    uint32_t Index;
    uint64_t Reported;
    Reporter::Site *Site;
  };
  std::vector<Tally> Tallies GUARDED_BY(M);
  /// Whether some image poisons memory from its kernels.
  bool DevicesPoison GUARDED_BY(M) = false;
  std::unique_ptr<Watchdog> Poller GUARDED_BY(M);
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PLUGIN_SANITIZER_H

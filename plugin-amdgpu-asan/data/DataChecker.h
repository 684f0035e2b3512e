//===- DataChecker.h - The host side of the data checks ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One lock guards all of it. It comes after the model's in the order of locks,
// and is held across copies. None of those waits for a kernel, because with
// these checks a copy is only started once its stream is idle.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_DATA_DATACHECKER_H
#define OMPTARGET_ASAN_DATA_DATACHECKER_H

#include "Mutex.h"
#include "data/Transfer.h"
#include "launch/LaunchPlan.h"
#include "options/Options.h"
#include "program/Image.h"
#include <list>

namespace omptarget_asan {
class MappingModel;
} // namespace omptarget_asan

namespace omptarget_asan::data {

/// A read of bad bytes.
struct BadRead {
  /// Null if it is not known.
  ReasonRef Why;
  /// What was read, at the reader's addresses.
  Range Bytes;
  /// The bad bytes around those, which one copy could mend.
  Range Extent;
  /// Whether the same copy has more of them.
  bool HasMore = false;
};

class DataChecker {
public:
  DataChecker(const Options &Opts, const MappingModel &Model);

  /// The program has code with data checks. Until then all calls do nothing.
  void enable();
  bool isEnabled() const { return IsEnabled; }
  bool checksHost() const { return Copies.Watch.exists(); }

  // What libomptarget does.

  void detach(Device &D);
  void addImage(const Image &I);
  void beginDirective(const MapItem &Item);
  /// \p Object is the user's new allocation. If it \p IsFilled by a copy next,
  /// it need not be made uninitialized first.
  void allocated(Device &D, Range Object, bool IsFilled);
  void freed(uint64_t Address);
  void mapped(const Mapping &M);
  /// \p Storage is the allocation that holds its device copy, if we know it.
  void unmapped(const Mapping &M, std::optional<Allocation> Storage);
  /// A clause has asked for a copy of \p Host to \p D, and got none.
  void remapped(const Device *D, Range Host);
  /// As data::transfer(). It finds the ends' storage itself.
  bool copy(CopyEnd From, CopyEnd To, uint64_t Size,
            llvm::function_ref<Directive()> Current,
            llvm::function_ref<bool()> Copy);

  /// Adds its block to \p Plan, whose Id is set. If the launch is not to
  /// \p Report, its writes are still followed.
  void beginLaunch(Device &D, const Image &I, const TargetRegion &Region,
                   const Directive &Launcher, bool Reports, LaunchPlan &Plan);
  void endLaunch(Device &D, uint32_t Id);

  // What checked host code does; see HostData.h.

  abi::host_data::WatchTable attachHost();
  struct HostRead {
    std::optional<BadRead> Bug;
    uint64_t Uninitialized = 0;
  };
  HostRead read(Range Bytes, uint32_t Flags, uint64_t Caller);
  void write(Range Bytes, uint32_t Flags, uint64_t Uninitialized, uint64_t From,
             uint64_t Caller);
  std::optional<BadRead> copyOnHost(Range To, uint64_t From, uint32_t Flags,
                                    uint64_t Caller);
  std::optional<BadRead> use(Range Bytes, uint64_t Caller);
  void forget(Range Bytes);
  void expose(uint64_t Pointer, uint64_t Size, bool MayBeKept);
  /// Unchecked code has a pointer into the device's memory at \p Address.
  void exposeBuffer(uint64_t Address);
  void enteredFromUncheckedCode();

  // For reports. They may hold the model's lock.

  BadRead findStaleRead(Range OnDevice);
  struct Work {
    uint64_t HostBytesCompared = 0, DeviceBytesRead = 0;
  };
  Work work();

private:
  /// A buffer that a launch may reach.
  struct Reached {
    uint8_t Effects = 0;
    /// Those through an argument, or a pointer that is attached to one.
    uint8_t LikelyEffects = 0;
    /// Bits as in abi::data::Launch::StaleArguments.
    uint64_t Arguments = 0;
  };
  using Footprint = llvm::MapVector<Buffer *, Reached>;

  struct RunningLaunch {
    DeviceData *Owner;
    uint32_t Id;
    Directive Launcher;
    Footprint Buffers;
  };

  /// Takes the lock, unless the checks are off or this thread has it: our own
  /// calls of free come back to us, and so may a signal handler or a tool.
  class Guard {
  public:
    explicit Guard(DataChecker &Checker,
                   std::optional<std::chrono::seconds> Patience = std::nullopt);
    ~Guard();
    explicit operator bool() const { return Held.owns_lock(); }

  private:
    std::unique_lock<std::timed_mutex> Held;
  };

  DeviceData &dataOf(Device &D);
  Buffer *findBuffer(uint64_t Address);
  Buffer *addBuffer(Device &D, Range Object, bool HasMarks);
  void removeBuffer(Buffer &B, bool IsDeviceGone);
  bool isDeviceAddress(uint64_t Address) const;

  Footprint findFootprint(DeviceData &Data, const Image &I,
                          const TargetRegion &Region);
  void addPointees(Footprint &Buffers, uint8_t Effects);
  void prepareBuffers(const Footprint &Buffers);
  void trust(Buffer &B);
  void noteWrites(Buffer &B, const Replica::Writer &W, bool HasSpread);

  std::optional<BadRead> confirmOnHost(uint64_t Address, Range Bytes,
                                       uint64_t Caller);
  void exposeObject(uint64_t Pointer, uint64_t Size, bool MayBeKept);

  const Options &Opts;
  const MappingModel &Model;
  std::atomic<bool> IsEnabled = false;

  Mutex M;
  Coherence Copies;
  std::list<DeviceData> Devices;
  /// By the beginning of the object.
  std::map<uint64_t, Buffer> Buffers;
  /// Those of `declare target` variables.
  std::vector<Buffer *> Globals;
  std::vector<Range> ImageSegments;
  std::list<RunningLaunch> Running;
  uint64_t NumLaunches = 0;
  Work OfLostDevices;
  /// The host's loads that have been reported, each with the item that it read.
  std::set<std::pair<uint64_t, const char *>> Reported;
};

} // namespace omptarget_asan::data

#endif // OMPTARGET_ASAN_DATA_DATACHECKER_H

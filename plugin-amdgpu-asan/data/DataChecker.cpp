//===- DataChecker.cpp - The host side of the data checks -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DataChecker.h"
#include "mapping/MappingModel.h"
#include "report/HostMemory.h"
#include <pthread.h>

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::data;

static thread_local bool HasLock;

DataChecker::Guard::Guard(DataChecker &Checker,
                          std::optional<std::chrono::seconds> Patience)
    : Held(Checker.M, std::defer_lock) {
  if (!Checker.IsEnabled || HasLock)
    return;
  if (Patience)
    HasLock = Held.try_lock_for(*Patience);
  else
    HasLock = (Held.lock(), true);
}

DataChecker::Guard::~Guard() { HasLock &= !Held.owns_lock(); }

DataChecker::DataChecker(const Options &Opts, const MappingModel &Model)
    : Opts(Opts), Model(Model),
      Copies([this](uint64_t Address) { return isDeviceAddress(Address); }) {}

void DataChecker::enable() {
  // The child of a fork has neither the devices nor the other threads.
  static std::atomic<bool> *Switch;
  if (!std::exchange(Switch, &IsEnabled))
    pthread_atfork(nullptr, nullptr, [] { *Switch = false; });
  IsEnabled = Opts.Enable != Options::Switch::Off &&
              (Opts.DetectStale || Opts.DetectUninitialized);
}

bool DataChecker::isDeviceAddress(uint64_t Address) const {
  return Model.mayHaveAllocated(Address) ||
         any_of(ImageSegments, [&](Range R) { return R.contains(Address); });
}

DeviceData &DataChecker::dataOf(Device &D) {
  auto It = find_if(Devices, [&](DeviceData &Each) { return &Each.D == &D; });
  return It == Devices.end() ? Devices.emplace_back(D) : *It;
}

Buffer *DataChecker::findBuffer(uint64_t Address) {
  return findContaining(Buffers, &Buffer::Object, Address);
}

Buffer *DataChecker::addBuffer(Device &D, Range Object, bool HasMarks) {
  DeviceData &Data = dataOf(D);
  // A global without redzones may share a granule with its neighbour.
  if (!Object.size() || Data.Table.lookup(Object.Begin) ||
      Data.Table.lookup(Object.End - 1))
    return nullptr;
  return &Buffers.try_emplace(Object.Begin, Data, Object, HasMarks)
              .first->second;
}

void DataChecker::removeBuffer(Buffer &B, bool IsDeviceGone) {
  for (Replica *R : Copies.replicasIn(B))
    Copies.remove(*R, IsDeviceGone);
  for (RunningLaunch &Launch : Running)
    Launch.Buffers.erase(&B);
  if (!IsDeviceGone)
    B.release();
  uint64_t Begin = B.Object.Begin;
  Buffers.erase(Begin);
}

void DataChecker::detach(Device &D) {
  Guard Locked(*this);
  if (!Locked)
    return;
  // What it holds on the device is not freed: kernels may still be running.
  DeviceData &Data = dataOf(D);
  Running.remove_if([&](RunningLaunch &Each) { return Each.Owner == &Data; });
  erase_if(Globals, [&](Buffer *B) { return &B->Owner == &Data; });
  for (auto &Entry : make_early_inc_range(Buffers))
    if (&Entry.second.Owner == &Data)
      removeBuffer(Entry.second, /*IsDeviceGone=*/true);
  OfLostDevices.DeviceBytesRead += Data.NumBytesRead;
  Devices.remove_if([&](DeviceData &Each) { return &Each == &Data; });
}

void DataChecker::addImage(const Image &I) {
  if (Guard Locked{*this})
    for (const Image::Segment &S : I.segments())
      ImageSegments.push_back(S.Addresses);
}

void DataChecker::beginDirective(const MapItem &Item) {
  if (Guard Locked{*this}; Locked && Item.Serial > Copies.Now.Serial)
    Copies.Now = Item;
}

void DataChecker::allocated(Device &D, Range Object, bool IsFilled) {
  Guard Locked(*this);
  Buffer *B = Locked ? addBuffer(D, Object, Opts.DetectUninitialized) : nullptr;
  if (B && !IsFilled)
    B->fill();
}

void DataChecker::freed(uint64_t Address) {
  Guard Locked(*this);
  if (!Locked)
    return;
  // libomptarget may have put a little padding before the object.
  constexpr uint64_t MaxPadding = 16;
  auto It = Buffers.lower_bound(Address);
  if (It != Buffers.end() && It->first - Address < MaxPadding)
    removeBuffer(It->second, /*IsDeviceGone=*/false);
}

void DataChecker::mapped(const Mapping &M) {
  Guard Locked(*this);
  if (!Locked || !M.Host.size())
    return;
  Buffer *B = findBuffer(M.OnDevice.Begin);
  // The pointer to a `declare target link` variable is no copy of the host's.
  if (M.Origin == Mapping::Source::DeclareTarget && !B &&
      !M.Item.Name.ends_with("_decl_tgt_ref_ptr")) {
    B = addBuffer(*M.Owner, M.OnDevice, /*HasMarks=*/false);
    if (B)
      Globals.push_back(B);
  }
  if (!B || !B->Object.contains(M.OnDevice.Begin, M.OnDevice.size()))
    return;
  auto Record = std::make_shared<MappingRecord>(
      MappingRecord{M, M.Owner->number(), std::nullopt});
  if (M.Origin != Mapping::Source::Association)
    B->Record = Record;
  if (Opts.DetectStale)
    Copies.add(*B, Record);
}

void DataChecker::unmapped(const Mapping &M,
                           std::optional<Allocation> Storage) {
  Guard Locked(*this);
  Buffer *B = Locked ? findBuffer(M.OnDevice.Begin) : nullptr;
  if (!B)
    return;
  std::shared_ptr<MappingRecord> Record = B->Record;
  for (Replica *R : Copies.replicasIn(*B)) {
    if (R->Host.Begin == M.Host.Begin) {
      Record = R->Record;
      Copies.remove(*R);
    }
  }
  if (Record && Record->State.Host.Begin == M.Host.Begin)
    *Record = {M, Record->Device, std::move(Storage)};
}

void DataChecker::remapped(const Device *D, Range Host) {
  if (Guard Locked{*this})
    for (Replica *R : Copies.overlapping(Host))
      if (R->IsOrphan && R->Record->State.Owner == D &&
          !findHostPoison(R->Host))
        Copies.adopt(*R);
}

bool DataChecker::copy(CopyEnd From, CopyEnd To, uint64_t Size,
                       function_ref<Directive()> Current,
                       function_ref<bool()> Copy) {
  Guard Locked(*this);
  if (!Locked)
    return Copy();
  for (CopyEnd *End : {&From, &To}) {
    Buffer *B = End->IsOnDevice ? findBuffer(End->Address) : nullptr;
    End->Storage = B && B->Object.contains(End->Address, Size) ? B : nullptr;
  }
  return transfer(Copies, From, To, Size, Current, Copy);
}

/// Grows \p Bytes inside \p Limits, over bytes that \p IsBad, and over short
/// gaps unless one of their bytes \p MustStay.
static Range growExtent(Range Bytes, Range Limits,
                        function_ref<bool(uint64_t)> IsBad,
                        function_ref<bool(uint64_t)> MustStay) {
  // Equal values leave gaps, as most bytes of small numbers are.
  constexpr uint64_t MaxGap = 32;
  Range Extent = intersect(Bytes, Limits);
  for (uint64_t At = Extent.End;
       At < Limits.End && At - Extent.End <= MaxGap && !MustStay(At); ++At)
    if (IsBad(At))
      Extent.End = At + 1;
  for (uint64_t At = Extent.Begin;
       At > Limits.Begin && Extent.Begin - At <= MaxGap && !MustStay(At - 1);
       --At)
    if (IsBad(At - 1))
      Extent.Begin = At - 1;
  return Extent;
}

static BadRead describeRead(ReasonRef Why, Range Bytes, Range Limits,
                            const BadBytes &Bad,
                            function_ref<bool(uint64_t)> MustStay) {
  // A long read may begin and end with good bytes.
  Mask Which = Bad.maskOf(Bytes);
  uint64_t First = Bytes.Begin + (find(Which, 1) - Which.begin());
  Range Extent = growExtent(
      {First, First + 1}, Limits,
      [&](uint64_t At) {
        ReasonRef Other = Bad.at(At);
        return Other && Other->isStale() == Why->isStale();
      },
      MustStay);
  return {std::move(Why), Bytes, Extent,
          Bad.any({Limits.Begin, Extent.Begin}) ||
              Bad.any({Extent.End, Limits.End})};
}

BadRead DataChecker::findStaleRead(Range OnDevice) {
  using namespace std::chrono_literals;
  Guard Locked(*this, 2s);
  Buffer *B = Locked ? findBuffer(OnDevice.Begin) : nullptr;
  ReasonRef Why;
  for (uint64_t At = OnDevice.Begin; B && !Why && At < OnDevice.End; ++At)
    Why = B->stale().at(At);
  if (!Why)
    return {nullptr, OnDevice, OnDevice};
  return describeRead(Why, OnDevice, B->Object, B->stale(), [&](uint64_t At) {
    return B->Record && !B->stale().at(At) &&
           Copies.hostBytes().at(B->Record->State.hostAddressOf(At));
  });
}

std::optional<BadRead> DataChecker::confirmOnHost(uint64_t Address, Range Bytes,
                                                  uint64_t Caller) {
  ReasonRef Why = Copies.hostBytes().at(Address);
  std::pair Site(Caller,
                 Why->Origin ? Why->Origin->State.Item.Name.data() : nullptr);
  if (Reported.count(Site) || !Copies.confirm(Address))
    return std::nullopt;
  Reported.insert(Site);
  bool IsMapped = Why->Origin && Why->Origin->State.Host.contains(Address);
  return describeRead(
      Why, Bytes, IsMapped ? Why->Origin->State.Host : Bytes,
      Copies.hostBytes(), [&](uint64_t At) {
        return !Copies.hostBytes().at(At) &&
               any_of(Copies.overlapping({At, At + 1}), [&](Replica *R) {
                 return R->Storage.stale().at(R->deviceAddressOf(At));
               });
      });
}

DataChecker::Work DataChecker::work() {
  using namespace std::chrono_literals;
  Guard Locked(*this, 2s);
  if (!Locked)
    return {};
  Work Done = {Copies.NumBytesCompared, OfLostDevices.DeviceBytesRead};
  for (const DeviceData &Data : Devices)
    Done.DeviceBytesRead += Data.NumBytesRead;
  return Done;
}

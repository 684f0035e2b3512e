//===- HostAccesses.cpp - The data checks of host code --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DataChecker.h"
#include "UncheckedCode.h"
#include "mapping/MappingModel.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::data;
using namespace abi::host_data;

namespace {
/// A thread's last load of uninitialized bytes, whose value it may still hold
/// when the memory has been overwritten.
struct Load {
  uint64_t Caller = 0;
  std::weak_ptr<const Reason> Why;
};
} // namespace

static thread_local Load LastLoad;

static constexpr uint64_t MaskBits = 64;

WatchTable DataChecker::attachHost() {
  Guard Locked(*this);
  assert(Locked && "the checks are off");
  return Copies.Watch.reserve();
}

static std::optional<uint64_t> findStale(const BadBytes &Bad, Range Bytes) {
  for (Range Piece : Bad.pagesIn(Bytes))
    for (const auto &[Why, Which] : Bad.reasonsIn(Piece))
      if (Why->isStale())
        return Piece.Begin + (find(Which, 1) - Which.begin());
  return std::nullopt;
}

DataChecker::HostRead DataChecker::read(Range Bytes, uint32_t Flags,
                                        uint64_t Caller) {
  if (!Copies.Watch.any(Bytes, WatchReads))
    return {};
  Guard Locked(*this);
  if (!Locked)
    return {};
  Copies.prepareForHost(Bytes);
  const BadBytes &Bad = Copies.hostBytes();
  if (!Bad.any(Bytes))
    return {};
  if (std::optional<uint64_t> Stale = findStale(Bad, Bytes))
    return {confirmOnHost(*Stale, Bytes, Caller)};

  HostRead Result;
  for (uint64_t I = 0; I < Bytes.size() && Bytes.size() <= MaskBits; ++I) {
    ReasonRef Why = Bad.at(Bytes.Begin + I);
    if (!Why ||
        *abi::objectAt<const uint8_t>(Bytes.Begin + I) != abi::data::FillByte)
      continue;
    Result.Uninitialized |= uint64_t(1) << I;
    LastLoad = {Caller, Why};
  }
  if ((Flags & WillBeUsed) &&
      Result.Uninitialized == maskTrailingOnes<uint64_t>(Bytes.size()))
    Result.Bug = confirmOnHost(Bytes.Begin, Bytes, Caller);
  return Result;
}

/// The reason for the uninitialized bytes that this thread has read at \p From.
static ReasonRef recall(const BadBytes &Bad, uint64_t From) {
  ReasonRef Why = Bad.at(From);
  if (!Why || Why->isStale())
    Why = LastLoad.Why.lock();
  return Why ? Why : std::make_shared<Reason>(Reason{Reason::NobodyWrote, {}});
}

void DataChecker::write(Range Bytes, uint32_t Flags, uint64_t Uninitialized,
                        uint64_t From, uint64_t Caller) {
  if (!Uninitialized && !Copies.Watch.any(Bytes, WatchWrites))
    return;
  Guard Locked(*this);
  if (!Locked)
    return;
  ReasonRef Why = Uninitialized ? recall(Copies.hostBytes(), From) : nullptr;
  Copies.noteHostWrite(Bytes, Caller);
  if (!Why)
    return;
  // Optimized code has no such variable, and names the first load too.
  if ((Flags & IsTemporary) && !Why->Load) {
    Reason Loaded = *Why;
    Loaded.Load = Event::fromStack(abi::objectAt<void>(LastLoad.Caller), 0);
    Loaded.LoadedFrom = From;
    Why = std::make_shared<Reason>(std::move(Loaded));
  }
  Mask Which(Bytes.size());
  for (auto [I, Bit] : enumerate(Which))
    Bit = Uninitialized >> I & 1;
  Copies.setHostBytes(Bytes.Begin, Which, Why,
                      Mask(Bytes.size(), abi::data::FillByte));
  Copies.rewatch(Bytes);
}

std::optional<BadRead> DataChecker::copyOnHost(Range To, uint64_t From,
                                               uint32_t Flags,
                                               uint64_t Caller) {
  Range Source = {From, From + To.size()};
  if (!Copies.Watch.any(Source, WatchReads) &&
      !Copies.Watch.any(To, WatchWrites))
    return std::nullopt;
  Guard Locked(*this);
  if (!Locked)
    return std::nullopt;
  Copies.prepareForHost(Source);
  const BadBytes &Bad = Copies.hostBytes();
  std::optional<BadRead> Bug;
  if (std::optional<uint64_t> Stale = findStale(Bad, Source);
      Stale && !(Flags & IsUnchecked))
    Bug = confirmOnHost(*Stale, Source, Caller);

  // The two ranges may overlap.
  std::vector<std::tuple<uint64_t, ReasonRef, Mask>> Unwritten;
  for (Range Piece : Bad.pagesIn(Source))
    for (auto &[Why, Which] : Bad.reasonsIn(Piece))
      if (!Why->isStale())
        Unwritten.emplace_back(To.Begin + (Piece.Begin - From), Why,
                               std::move(Which));
  Copies.noteHostWrite(To, Caller);
  for (const auto &[Begin, Why, Which] : Unwritten) {
    Copies.setHostBytes(Begin, Which, Why,
                        Mask(Which.size(), abi::data::FillByte));
    Copies.rewatch({Begin, Begin + Which.size()});
  }
  return Bug;
}

std::optional<BadRead> DataChecker::use(Range Bytes, uint64_t Caller) {
  Guard Locked(*this);
  if (!Locked)
    return std::nullopt;
  if (ReasonRef Why = Copies.hostBytes().at(Bytes.Begin);
      Why && !Why->isStale())
    return confirmOnHost(Bytes.Begin, Bytes, Caller);
  if (!Reported.insert({Caller, nullptr}).second)
    return std::nullopt;
  return BadRead{recall(Copies.hostBytes(), Bytes.Begin), Bytes, Bytes};
}

void DataChecker::forget(Range Bytes) {
  // Every free comes here, also in threads that a holder of the lock waits for.
  if (!Bytes.size() || !Copies.Watch.any(Bytes, IsTracked))
    return;
  if (Guard Locked{*this})
    Copies.forget(Bytes);
}

void DataChecker::exposeObject(uint64_t Pointer, uint64_t Size,
                               bool MayBeKept) {
  if (Model.mayHaveAllocated(Pointer))
    exposeBuffer(Pointer);
  Range Bytes = Size == UnknownSize
                    ? findRestOfObject(Pointer, Copies.Watch)
                    : Range{Pointer, SaturatingAdd(Pointer, Size)};
  if (!Bytes.size() || !Copies.Watch.any(Bytes, IsTracked))
    return;
  if (Guard Locked{*this})
    Copies.expose(Bytes, MayBeKept);
}

void DataChecker::expose(uint64_t Pointer, uint64_t Size, bool MayBeKept) {
  exposeObject(Pointer, Size, MayBeKept);
  if (MayBeKept)
    for (uint64_t Inner : findPointersIn(Pointer))
      exposeObject(Inner, UnknownSize, MayBeKept);
}

void DataChecker::enteredFromUncheckedCode() {
  if (Guard Locked{*this})
    Copies.excuseHost();
}

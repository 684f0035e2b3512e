//===- Launches.cpp - The data checks around a kernel ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DataChecker.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::data;
using namespace abi::data;

/// How much of one mapping, and of all, a launch compares in case that
/// unchecked code has written there. A small mapping costs as much as the
/// least.
static constexpr uint64_t AuditPerMapping = 1 << 20, AuditPerLaunch = 8 << 20,
                          LeastAudit = 16 << 10;

/// Gives \p Effects to what the small ones among \p Buffers point to.
void DataChecker::addPointees(Footprint &Found, uint8_t Effects) {
  for (size_t Next = 0; Next < Found.size(); ++Next) {
    Buffer &Holder = *Found.begin()[Next].first;
    Found.begin()[Next].second.LikelyEffects |=
        Holder.Object.size() > PageSize ? 0 : Effects;
    for (Replica *R : Copies.replicasIn(Holder)) {
      if (R->Host.size() > PageSize)
        continue;
      forEachPointer(R->Host, [&](uint64_t At) {
        uint64_t Pointer = pointerAt(R->DeviceSeen, At);
        if (Buffer *B =
                isDeviceAddress(Pointer) ? findBuffer(Pointer) : nullptr)
          Found[B].LikelyEffects |= Effects;
      });
    }
  }
}

DataChecker::Footprint DataChecker::findFootprint(DeviceData &Data,
                                                  const Image &I,
                                                  const TargetRegion &Region) {
  constexpr uint8_t Anything = Reads | Writes;
  std::optional<Image::Effects> Known = I.effectsOf(Region.KernelName);
  uint8_t OnAnything = Known ? Known->OnAnything : Anything;
  Footprint Found;
  for (auto [Index, Argument] : enumerate(Region.Arguments)) {
    Buffer *B =
        findBuffer(Argument.Kind == KernelArgument::Mapped ? Argument.Anchor
                                                           : Argument.Value);
    uint8_t Effects = Known && Index < Known->OnArguments.size()
                          ? Known->OnArguments[Index]
                          : 0;
    if (!B || !(Effects | OnAnything))
      continue;
    Reached &Entry = Found[B];
    Entry.Effects |= Effects;
    // An argument that it never uses itself is one that it passes on.
    Entry.LikelyEffects |= Effects ? Effects : OnAnything;
    Entry.Arguments |= Launch::bitOf(Index + 1);
  }
  for (Buffer *B : Globals)
    if (uint8_t Effects = (Known ? Known->OnGlobals : 0);
        &B->Owner == &Data && (Effects | OnAnything))
      Found[B].LikelyEffects |= Found[B].Effects |= Effects;
  if (!OnAnything)
    return Found;

  addPointees(Found, OnAnything);
  // To trust every buffer that an unchecked kernel might reach would end all
  // checks of the program.
  if (Known)
    for (Buffer &B : make_second_range(Buffers))
      if (&B.Owner == &Data)
        Found.insert({&B, {}});
  for (auto &[B, Entry] : Found) {
    // No pointer in memory leads to an output that this region has just mapped,
    // unless it is attached, or the kernel lets its argument escape.
    bool IsNewOutput = Entry.Effects && B->Record &&
                       B->Record->State.Item.Serial == Copies.Now.Serial &&
                       !(Entry.LikelyEffects & Reads);
    Entry.Effects |= IsNewOutput ? OnAnything & ~Reads : OnAnything;
  }
  return Found;
}

void DataChecker::prepareBuffers(const Footprint &Found) {
  uint64_t Budget = AuditPerLaunch;
  // Each launch gives the budget to others first.
  size_t First = ++NumLaunches * (AuditPerLaunch / AuditPerMapping);
  for (size_t Count = 0; Count < Found.size(); ++Count) {
    Buffer &B = *Found.begin()[(First + Count) % Found.size()].first;
    B.fill();
    SmallVector<Replica *, 1> Replicas = Copies.replicasIn(B);
    for (Replica *R : Replicas) {
      uint64_t Share = std::min(
          {Budget, AuditPerMapping, std::max(R->Host.size(), LeastAudit)});
      Budget -= Share;
      Copies.prepareForKernel(*R, Share);
    }
    if (Replicas.empty() || !B.Record)
      for (Range Piece : B.stale().pagesIn(B.Object))
        B.takeOverwritten(Piece);
  }
}

/// Unchecked code is about to get \p B, and may write any value anywhere in it.
void DataChecker::trust(Buffer &B) {
  for (Replica *R : Copies.replicasIn(B)) {
    Copies.prepareForKernel(*R, AuditPerMapping);
    forEachPiece(R->Host, PageSize, [&](Range Piece) {
      if (!R->pageAt(Piece.Begin).Notes.empty())
        R->setNotes(Piece, Replica::Page::Unwritten, {});
    });
  }
  B.markAll();
  B.noteEffects(WritesWords);
  B.clearStale(B.Object);
}

void DataChecker::noteWrites(Buffer &B, const Replica::Writer &W,
                             bool HasSpread) {
  B.noteWrites(HasSpread);
  for (Replica *R : Copies.replicasIn(B))
    Copies.noteKernelWrites(*R, W);
}

void DataChecker::beginLaunch(Device &D, const Image &I,
                              const TargetRegion &Region,
                              const Directive &Launcher, bool Reports,
                              LaunchPlan &Plan) {
  Guard Locked(*this);
  if (!Locked)
    return;
  DeviceData &Data = dataOf(D);
  Footprint Found = findFootprint(Data, I, Region);
  bool IsFollowed = I.effectsOf(Region.KernelName).has_value();
  if (IsFollowed)
    prepareBuffers(Found);
  else
    for (Buffer *B : make_first_range(Found))
      trust(*B);

  uint64_t StaleArguments = 0;
  for (auto &[B, Entry] : Found) {
    B->noteEffects(Entry.Effects);
    B->upload();
    if (!B->stale().empty())
      StaleArguments |= Entry.Arguments | Launch::bitOf(0);
  }
  auto AnyIsUnwritten = [&](uint8_t Effects) {
    return any_of(Found, [&](const auto &Each) {
      return (Each.second.Effects & Effects) && Each.first->hasUnwritten();
    });
  };
  Doubt Level = StaleArguments || AnyIsUnwritten(Reads) ? Doubt::All
                : AnyIsUnwritten(Writes)                ? Doubt::Stores
                                                        : Doubt::None;
  // These writes will leave no marks.
  uint8_t Unmarked = Level == Doubt::None     ? Writes
                     : Level == Doubt::Stores ? Updates
                                              : 0;
  for (auto &[B, Entry] : Found) {
    if (Entry.Effects & Unmarked)
      B->markAll();
    ++B->NumLaunches;
  }
  ++Data.NumLaunches;
  Running.push_back({&Data, Plan.Header.Id, Launcher, std::move(Found)});
  if (!IsFollowed)
    return;

  if (I.needsWideShadow())
    Data.Table.widen();
  Launch Block = Data.describe();
  Block.StaleArguments = StaleArguments;
  if (Reports)
    Block.Flags =
        Launch::ReportsStale |
        (Opts.DetectUninitialized ? Launch::ReportsUninitialized : 0U);
  Plan.extend(abi::Family::Data, Block);
  Plan.DataDoubt = Level;
}

void DataChecker::endLaunch(Device &D, uint32_t Id) {
  Guard Locked(*this);
  if (!Locked)
    return;
  auto Ended = find_if(Running, [&](const RunningLaunch &Each) {
    return &Each.Owner->D == &D && Each.Id == Id;
  });
  if (Ended == Running.end())
    return;
  // It may have been another launch that is still running.
  bool HasSpread = Ended->Owner->hasSpread(!--Ended->Owner->NumLaunches);
  for (auto &[B, Entry] : Ended->Buffers) {
    --B->NumLaunches;
    if (Entry.Effects & Writes)
      noteWrites(*B, {Ended->Launcher, (Entry.LikelyEffects & Writes) != 0},
                 HasSpread);
  }
  Running.erase(Ended);
}

void DataChecker::exposeBuffer(uint64_t Address) {
  Guard Locked(*this);
  Buffer *B = Locked ? findBuffer(Address) : nullptr;
  if (!B)
    return;
  trust(*B);
  MapItem Call;
  Call.Serial = Copies.Now.Serial;
  noteWrites(*B, {{Call, Event::capture()}, /*IsLikely=*/true},
             /*HasSpread=*/false);
}

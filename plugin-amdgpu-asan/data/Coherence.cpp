//===- Coherence.cpp - Finds which copy of a byte is stale ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Coherence.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::data;
using Page = Replica::Page;

/// Calls \p Visit with each run of \p R's pages around \p Host that \p
/// IsWanted.
static void forEachRun(Replica &R, Range Host,
                       function_ref<bool(const Page &)> IsWanted,
                       function_ref<void(Range)> Visit) {
  Range Run = {};
  forEachPiece(R.pagesAround(Host), PageSize, [&](Range Piece) {
    if (!IsWanted(R.pageAt(Piece.Begin)))
      return;
    if (Run.End != Piece.Begin || Run.size() >= BatchSize) {
      if (Run.size())
        Visit(Run);
      Run.Begin = Piece.Begin;
    }
    Run.End = Piece.End;
  });
  if (Run.size())
    Visit(Run);
}

void Coherence::add(Buffer &Storage,
                    const std::shared_ptr<MappingRecord> &Record) {
  const Mapping &M = Record->State;
  Replica &R =
      ByHost[M.Owner].try_emplace(M.Host.Begin, Storage, Record).first->second;
  ByDevice.emplace(M.OnDevice.Begin, &R);
  bool IsGlobal = M.Origin == Mapping::Source::DeclareTarget;
  bool IsNew = !IsGlobal && M.Origin != Mapping::Source::Association;
  forEachPiece(R.Host, BatchSize, [&](Range Piece) {
    readCopy(R, Piece.Begin, R.hostBytes(Piece));
    if (IsNew)
      return R.setNotes(Piece, Page::Unwritten, Mask(Piece.size(), 1));
    copy(Storage.Owner.read(R.deviceRangeOf(Piece)),
         R.deviceBytes(Piece).begin());
    R.setNotes(Piece, Page::Unwritten,
               Storage.findUnwritten(R.deviceAddressOf(Piece.Begin),
                                     R.deviceBytes(Piece)));
  });

  // Both copies of a global began alike, but for their pointers.
  if (IsGlobal && !R.IsOrphan) {
    std::vector<uint8_t> Initial = R.DeviceSeen;
    forEachPointer(R.Host, [&](uint64_t At) {
      if (IsDeviceAddress(pointerAt(Initial, At)))
        std::copy_n(&R.HostSeen[At], sizeof(uint64_t), &Initial[At]);
    });
    R.HostSeen = std::move(Initial);
    takeHostWrites(R, R.Host, /*OnlyDirty=*/false);
  }
  rewatch(R.Host);
}

void Coherence::remove(Replica &R, bool IsDeviceGone) {
  Range Host = R.Host;
  if (!IsDeviceGone) {
    takeDeviceWrites(R, Host);
    R.Storage.clearStale(R.deviceRangeOf(Host));
  }
  auto Alike = ByDevice.equal_range(R.deviceAddressOf(Host.Begin));
  ByDevice.erase(std::find_if(Alike.first, Alike.second, [&](const auto &Each) {
    return Each.second == &R;
  }));
  ByHost[R.Record->State.Owner].erase(Host.Begin);
  rewatch(Host);
}

void Coherence::adopt(Replica &R) {
  R.IsOrphan = false;
  forEachPiece(R.Host, PageSize, [&](Range Piece) {
    R.makeDirty(Piece.Begin, Now.Serial - 1);
    R.pageAt(Piece.Begin).IsExcused = R.pageAt(Piece.Begin).IsPending;
    R.addNotes(Piece, Page::Rewritten, Mask(Piece.size(), 1));
  });
  rewatch(R.Host);
}

SmallVector<Replica *, 2> Coherence::overlapping(Range Host) {
  SmallVector<Replica *, 2> Found;
  for (auto &Replicas : make_second_range(ByHost)) {
    auto It = Replicas.upper_bound(Host.Begin);
    if (It != Replicas.begin() && std::prev(It)->second.Host.End > Host.Begin)
      --It;
    for (; It != Replicas.end() && It->first < Host.End; ++It)
      Found.push_back(&It->second);
  }
  return Found;
}

SmallVector<Replica *, 1> Coherence::replicasIn(const Buffer &Storage) {
  return SmallVector<Replica *, 1>(
      make_second_range(make_range(ByDevice.lower_bound(Storage.Object.Begin),
                                   ByDevice.lower_bound(Storage.Object.End))));
}

bool Coherence::isSamePointer(uint64_t OnHost, uint64_t OnDevice) {
  if (!IsDeviceAddress(OnDevice))
    return false;
  auto Translates = [&](const Replica *R) {
    return R->deviceAddressOf(OnHost) == OnDevice;
  };
  // The pointer to a section lies before it, and one past its end after it.
  auto Next = ByDevice.upper_bound(OnDevice);
  return (Next != ByDevice.end() && Translates(Next->second)) ||
         (Next != ByDevice.begin() && Translates(std::prev(Next)->second)) ||
         any_of(overlapping({OnHost, OnHost + 1}), Translates);
}

bool Coherence::readCopy(Replica &R, uint64_t Begin,
                         MutableArrayRef<uint8_t> To) {
  NumBytesCompared += R.IsOrphan ? 0 : To.size();
  R.IsOrphan = R.IsOrphan || !readHost(Begin, To);
  return !R.IsOrphan;
}

void Coherence::setHostBytes(uint64_t Begin, ArrayRef<uint8_t> Which,
                             const ReasonRef &Why, ArrayRef<uint8_t> Values) {
  // Unchecked host code would overwrite them unseen.
  if (Watch.exists())
    Bad.assign(Begin, Which, Why, Values);
}

/// Another copy's \p Written bytes of \p Host, in one page, are now \p Values.
/// If \p Why is null, it is not sure that they are the newer.
void Coherence::supersede(Replica &R, Range Host, ArrayRef<uint8_t> Written,
                          ArrayRef<uint8_t> Values, const ReasonRef &Why) {
  uint64_t OnDevice = R.deviceAddressOf(Host.Begin);
  R.Storage.setStale(OnDevice, Written, nullptr);
  if (!Why)
    return;
  const Page &P = R.pageAt(Host.Begin);
  uint64_t Skipped = Host.Begin - R.pageAround(Host.Begin).Begin;
  ArrayRef<uint8_t> Own = R.deviceBytes(Host);
  Mask Stale(Host.size());
  for (uint64_t I = 0; I < Host.size(); ++I)
    Stale[I] = Written[I] && Values[I] != Own[I] &&
               !P.has(Skipped + I, Page::Unwritten);
  forEachPointer(Host, [&](uint64_t At) {
    uint64_t Old = pointerAt(Own, At), New = pointerAt(Values, At);
    if (pointerAt(Stale, At) &&
        (Why->Kind == Reason::HostWrote
             ? isSamePointer(New, Old)
             : IsDeviceAddress(Old) && IsDeviceAddress(New)))
      std::fill_n(&Stale[At], sizeof(uint64_t), 0);
  });
  R.Storage.setStale(OnDevice, Stale, Why);
}

void Coherence::takeDevicePage(Replica &R, Range Host,
                               ArrayRef<uint8_t> OnDevice,
                               ArrayRef<uint8_t> OnHost, Mask Written,
                               ReasonRef &Why) {
  Page &P = R.pageAt(Host.Begin);
  if (!Why || Why->Serial != P.PendingSince) {
    Reason New = {Reason::DeviceWrote, R.Record};
    New.Writers = R.writersSince(P.PendingSince);
    New.Serial = P.PendingSince;
    Why = std::make_shared<Reason>(std::move(New));
  }
  R.Storage.setStale(R.deviceAddressOf(Host.Begin), Written, nullptr);
  for (Replica *Other : overlapping(Host)) {
    Range Both = intersect(Host, Other->Host);
    uint64_t At = Both.Begin - Host.Begin;
    if (Other != &R)
      supersede(*Other, Both, ArrayRef(Written).slice(At, Both.size()),
                OnDevice.slice(At, Both.size()), P.IsExcused ? nullptr : Why);
  }
  if (OnHost.empty())
    return;

  Bad.assign(Host.Begin, Written, nullptr);
  ArrayRef<uint8_t> Before = R.hostBytes(Host);
  // What has written some bytes unseen may have rewritten the others.
  R.HasUnseenWrite |= !P.IsDirty && OnHost != Before;
  if (P.IsExcused || R.HasUnseenWrite)
    return;
  for (uint64_t I = 0; I < Host.size(); ++I)
    Written[I] = Written[I] && OnHost[I] != OnDevice[I] &&
                 OnHost[I] == Before[I] && !P.has(I, Page::Rewritten);
  // A kernel that stores a pointer mostly means the host's own.
  forEachPointer(Host, [&](uint64_t At) {
    if (IsDeviceAddress(pointerAt(OnDevice, At)))
      std::fill_n(&Written[At], sizeof(uint64_t), 0);
  });
  setHostBytes(Host.Begin, Written, Why, OnHost);
}

/// Which bytes of the device's copy of \p Pages no kernel is known to have
/// written. To write a char is not to write the others in its word.
static Mask findStillUnwritten(Replica &R, Range Pages,
                               ArrayRef<uint8_t> OnDevice) {
  uint64_t There = R.deviceAddressOf(Pages.Begin);
  Mask Unwritten = R.Storage.findUnwritten(There, OnDevice), Perhaps;
  Unwritten.resize(Pages.size());
  forEachPiece(Pages, PageSize, [&](Range Piece) {
    const Page &P = R.pageAt(Piece.Begin);
    uint64_t At = Piece.Begin - Pages.Begin;
    for (uint64_t I = 0; I < P.Notes.size(); ++I, ++At) {
      if (Unwritten[At] || OnDevice[At] != abi::data::FillByte ||
          !P.has(I, Page::Unwritten))
        continue;
      if (Perhaps.empty())
        Perhaps = R.Storage.findPerhapsUnwritten(There, OnDevice);
      Unwritten[At] = Perhaps[At];
    }
  });
  return Unwritten;
}

void Coherence::takeDeviceWrites(Replica &R, Range Host) {
  if (!R.NumPending || R.IsOrphan)
    return;
  ReasonRef Why;
  auto IsPending = [](const Page &P) { return P.IsPending; };
  forEachRun(R, Host, IsPending, [&](Range Run) {
    Range There = R.deviceRangeOf(Run);
    std::vector<uint8_t> OnDevice = R.Storage.Owner.read(There);
    Mask Unwritten = findStillUnwritten(R, Run, OnDevice);
    Mask Written = R.Storage.takeOverwritten(There);
    Written.resize(Run.size());
    std::vector<uint8_t> OnHost;

    forEachPiece(Run, PageSize, [&](Range Piece) {
      uint64_t At = Piece.Begin - Run.Begin, Size = Piece.size();
      Page &P = R.pageAt(Piece.Begin);
      ArrayRef<uint8_t> Before = R.deviceBytes(Piece);
      Mask Own(Size);
      for (uint64_t I = 0; I < Size; ++I)
        Own[I] = !Unwritten[At + I] &&
                 (Written[At + I] || OnDevice[At + I] != Before[I] ||
                  P.has(I, Page::Unwritten));
      if (is_contained(Own, 1)) {
        if (OnHost.empty()) {
          OnHost.resize(Run.size());
          readCopy(R, Run.Begin, OnHost);
        }
        takeDevicePage(R, Piece, ArrayRef(OnDevice).slice(At, Size),
                       R.IsOrphan ? ArrayRef<uint8_t>()
                                  : ArrayRef(OnHost).slice(At, Size),
                       std::move(Own), Why);
      }
      P.IsPending = P.IsExcused = false;
      --R.NumPending;
    });
    copy(OnDevice, R.deviceBytes(Run).begin());
    R.setNotes(Run, Page::Unwritten, Unwritten);
    rewatch(Run);
  });
}

void Coherence::takeHostPage(Replica &R, Range Host, ArrayRef<uint8_t> OnHost) {
  Page &P = R.pageAt(Host.Begin);
  MutableArrayRef<uint8_t> Before = R.hostBytes(Host);
  Mask Written(Host.size());
  for (uint64_t I = 0; I < Host.size(); ++I)
    Written[I] = OnHost[I] != Before[I] || P.has(I, Page::Rewritten);
  if (!is_contained(Written, 1))
    return;
  for (Replica *Each : overlapping(Host))
    takeDeviceWrites(*Each, Host);

  // A write that nobody saw may have come before a kernel that we let pass.
  ReasonRef Why;
  if (P.IsDirty || P.ComparedAt >= R.LastWritten) {
    Reason New = {Reason::HostWrote, R.Record};
    New.After = R.LastCompared;
    New.Before = Now;
    New.Serial = P.IsDirty ? P.DirtySince : Now.Serial - 1;
    if (P.IsDirty && P.FirstWriter) {
      New.FirstWrite = Event::fromStack(abi::objectAt<void>(P.FirstWriter), 0);
      New.FirstWritten = P.FirstWritten;
    }
    Why = std::make_shared<Reason>(std::move(New));
  }
  if (Bad.differs(Host.Begin, OnHost))
    Bad.clear(Host);
  supersede(R, Host, Written, OnHost, Why);
  copy(OnHost, Before.begin());
  R.setNotes(Host, Page::Rewritten, {});
}

void Coherence::takeHostWrites(Replica &R, Range Host, bool OnlyDirty) {
  std::vector<uint8_t> OnHost;
  auto IsWanted = [&](const Page &P) { return P.IsDirty || !OnlyDirty; };
  forEachRun(R, Host, IsWanted, [&](Range Run) {
    OnHost.resize(Run.size());
    if (!readCopy(R, Run.Begin, OnHost))
      return;
    forEachPiece(Run, PageSize, [&](Range Piece) {
      Page &P = R.pageAt(Piece.Begin);
      ArrayRef<uint8_t> Own =
          ArrayRef(OnHost).slice(Piece.Begin - Run.Begin, Piece.size());
      bool MayDiffer = (P.IsDirty && !P.Notes.empty()) ||
                       Own != ArrayRef<uint8_t>(R.hostBytes(Piece));
      if (MayDiffer)
        takeHostPage(R, Piece, Own);
      P.ComparedAt = Now.Serial;
      if (std::exchange(P.IsDirty, false) || MayDiffer)
        rewatch(Piece);
    });
  });
}

void Coherence::prepareForKernel(Replica &R, uint64_t AuditSize) {
  if (R.IsOrphan)
    return;
  for (Replica *Other : overlapping(R.Host)) {
    if (Other == &R)
      continue;
    takeHostWrites(*Other, R.Host, /*OnlyDirty=*/true);
    takeDeviceWrites(*Other, R.Host);
  }

  bool TrustsDirty =
      Watch.exists() && !R.IsExposed && R.Host.size() > AuditSize;
  std::vector<uint64_t> Dirty = std::exchange(R.DirtyPages, {});
  if (!TrustsDirty) {
    takeHostWrites(R, R.Host, /*OnlyDirty=*/false);
  } else {
    // The audit comes first, and so no page is compared twice.
    uint64_t Begin = R.NextToAudit;
    R.NextToAudit = alignDown(Begin + AuditSize, PageSize);
    if (R.NextToAudit > Begin)
      takeHostWrites(R, {Begin, R.NextToAudit}, /*OnlyDirty=*/false);
    if (!R.Host.contains(R.NextToAudit))
      R.NextToAudit = R.Host.Begin;
    sort(Dirty);
    for (uint64_t At : Dirty)
      if (R.pageAt(At).IsDirty)
        takeHostWrites(R, {At, At + BatchSize}, /*OnlyDirty=*/true);
  }
  R.LastCompared = Now;

  // Kernels may have overwritten stale bytes, which would then cost no more.
  if (!R.NumPending)
    return;
  const Mapping &M = R.Record->State;
  for (Range There : R.Storage.stale().pagesIn(M.OnDevice))
    takeDeviceWrites(
        R, {M.hostAddressOf(There.Begin), M.hostAddressOf(There.End)});
}

void Coherence::noteKernelWrites(Replica &R, const Replica::Writer &W) {
  if (R.addWriter(W))
    rewatch(R.Host);
}

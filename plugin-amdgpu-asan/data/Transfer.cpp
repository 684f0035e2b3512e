//===- Transfer.cpp - Carries bad bytes along with a copy -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transfer.h"
#include "llvm/ADT/DenseMap.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::data;
using Page = Replica::Page;

namespace {

/// A replica, and the host's addresses of its part of one end of the copy.
struct Part {
  Replica *R;
  Range Host;
};

/// One batch of what was copied.
struct Cargo {
  std::vector<uint8_t> Bytes;
  /// Empty if every byte was written.
  Mask Unwritten;
  /// Each with the offset of its mask.
  struct Group {
    uint64_t Offset;
    ReasonRef Why;
    Mask Which;
  };
  std::vector<Group> Bad;
};

class Transfer {
public:
  Transfer(Coherence &Copies, const CopyEnd &From, const CopyEnd &To,
           uint64_t Size, function_ref<Directive()> Current);

  void prepare();
  void finish();

private:
  SmallVector<Part, 2> partsOf(const CopyEnd &End, Range Offsets);
  ReasonRef carry(const ReasonRef &Why);
  Cargo load(Range Offsets);
  void unloadOnHost(Range Offsets, const Cargo &C);
  void unloadOnDevice(Range Offsets, const Cargo &C);

  Coherence &Copies;
  const CopyEnd &From, &To;
  uint64_t Size;
  function_ref<Directive()> Current;
  /// The mapping whose two sides the ends are, if they are.
  Replica *Own = nullptr;
  /// It also keeps the old ones alive, so that no address means two.
  std::map<ReasonRef, ReasonRef> Carried;
};

} // namespace

static Range shift(Range R, uint64_t By) { return {R.Begin + By, R.End + By}; }

Transfer::Transfer(Coherence &Copies, const CopyEnd &From, const CopyEnd &To,
                   uint64_t Size, function_ref<Directive()> Current)
    : Copies(Copies), From(From), To(To), Size(Size), Current(Current) {
  const CopyEnd &Here = From.IsOnDevice ? To : From;
  const CopyEnd &There = From.IsOnDevice ? From : To;
  if (!Here.IsOnDevice && There.IsOnDevice)
    for (const Part &P : partsOf(There, {0, Size}))
      if (P.Host.Begin == Here.Address && P.Host.size() == Size)
        Own = P.R;
}

SmallVector<Part, 2> Transfer::partsOf(const CopyEnd &End, Range Offsets) {
  Range Bytes = shift(Offsets, End.Address);
  SmallVector<Part, 2> Parts;
  if (!End.IsOnDevice) {
    for (Replica *R : Copies.overlapping(Bytes))
      Parts.push_back({R, intersect(Bytes, R->Host)});
  } else if (End.Storage) {
    for (Replica *R : Copies.replicasIn(*End.Storage)) {
      const Mapping &M = R->Record->State;
      if (Range Both = intersect(Bytes, M.OnDevice); Both.size())
        Parts.push_back({R, shift(Both, M.Host.Begin - M.OnDevice.Begin)});
    }
  }
  return Parts;
}

void Transfer::prepare() {
  if (Own && Own->IsOrphan)
    Copies.adopt(*Own);
  for (const CopyEnd *End : {&From, &To}) {
    // The other end has the same replica, and those of other devices too.
    if (Own && End->IsOnDevice)
      continue;
    for (auto [R, Host] : partsOf(*End, {0, Size})) {
      Copies.takeHostWrites(*R, Host, /*OnlyDirty=*/false);
      // A copy back brings what kernels wrote, which then need not be found.
      if (R != Own || To.IsOnDevice ||
          R->Storage.stale().any(R->deviceRangeOf(Host)) ||
          Copies.overlapping(Host).size() > 1)
        Copies.takeDeviceWrites(*R, Host);
    }
    if (End->Storage)
      End->Storage->takeOverwritten({End->Address, End->Address + Size});
  }
  if (From.Storage)
    From.Storage->fill();
  if (To.Storage && Size != To.Storage->Object.size())
    To.Storage->fill();
}

/// Null stands for the device's uninitialized bytes.
ReasonRef Transfer::carry(const ReasonRef &Why) {
  ReasonRef &New = Carried[Why];
  if (New)
    return New;
  Reason Moved = Why ? *Why
                     : Reason{Reason::NobodyWrote,
                              Own ? Own->Record : From.Storage->Record};
  Moved.Carrier = Current();
  return New = std::make_shared<Reason>(std::move(Moved));
}

Cargo Transfer::load(Range Offsets) {
  Cargo C;
  Range Source = shift(Offsets, From.Address);
  const CopyEnd &Readable = From.IsOnDevice ? To : From;
  if (Readable.IsOnDevice) {
    C.Bytes = To.Storage->Owner.read(shift(Offsets, To.Address));
  } else {
    C.Bytes.resize(Offsets.size());
    readHost(Readable.Address + Offsets.Begin, C.Bytes);
  }
  if (From.IsOnDevice && !From.Storage)
    return C;

  if (From.Storage)
    C.Unwritten = From.Storage->findUnwritten(Source.Begin, C.Bytes);
  if (!C.Unwritten.empty() && !To.IsOnDevice)
    C.Bad.push_back({0, carry(nullptr), C.Unwritten});
  const BadBytes &Bad =
      From.Storage ? From.Storage->stale() : Copies.hostBytes();
  for (Range Piece : Bad.pagesIn(Source)) {
    uint64_t At = Piece.Begin - Source.Begin;
    // Unchecked code has written there.
    if (!From.Storage &&
        Bad.differs(Piece.Begin, ArrayRef(C.Bytes).slice(At, Piece.size())))
      continue;
    for (auto &[Why, Which] : Bad.reasonsIn(Piece)) {
      if (Why->isStale() || !To.IsOnDevice) {
        C.Bad.push_back({At, carry(Why), std::move(Which)});
        continue;
      }
      C.Unwritten.resize(Offsets.size());
      for (uint64_t I = 0; I < Which.size(); ++I)
        C.Unwritten[At + I] |= Which[I];
    }
  }
  return C;
}

/// Notes that the device's copy of \p Host holds \p C, from \p Offset on.
static void noteDeviceBytes(Replica &R, Range Host, const Cargo &C,
                            uint64_t Offset) {
  std::copy_n(&C.Bytes[Offset], Host.size(), R.deviceBytes(Host).begin());
  R.setNotes(Host, Page::Unwritten,
             C.Unwritten.empty()
                 ? ArrayRef<uint8_t>()
                 : ArrayRef(C.Unwritten).slice(Offset, Host.size()));
}

void Transfer::unloadOnHost(Range Offsets, const Cargo &C) {
  Range Host = shift(Offsets, To.Address);
  Copies.clearHostBytes(Host);
  for (const Cargo::Group &G : C.Bad)
    Copies.setHostBytes(Host.Begin + G.Offset, G.Which, G.Why,
                        ArrayRef(C.Bytes).slice(G.Offset, G.Which.size()));

  for (auto [R, Both] : partsOf(To, Offsets)) {
    ArrayRef<uint8_t> New =
        ArrayRef(C.Bytes).slice(Both.Begin - Host.Begin, Both.size());
    std::vector<uint8_t> Seen = New.vec();
    ArrayRef<uint8_t> Old = R->hostBytes(Both);
    // libomptarget is about to put attached pointers back.
    forEachPointer(Both, [&](uint64_t At) {
      if (Own && Copies.isSamePointer(pointerAt(Old, At), pointerAt(New, At)))
        std::copy_n(&Old[At], sizeof(uint64_t), &Seen[At]);
    });
    copy(Seen, R->hostBytes(Both).begin());
    if (!Own)
      R->Storage.clearStale(R->deviceRangeOf(Both));
  }

  if (Own) {
    noteDeviceBytes(*Own, Host, C, 0);
    forEachPiece(Host, PageSize, [&](Range Piece) {
      Page &P = Own->pageAt(Piece.Begin);
      if (Piece.size() == Own->pageAround(Piece.Begin).size()) {
        Own->NumPending -= P.IsPending;
        P.IsPending = P.IsExcused = false;
      }
    });
  }
  Copies.rewatch(Host);
}

void Transfer::unloadOnDevice(Range Offsets, const Cargo &C) {
  Range There = shift(Offsets, To.Address);
  To.Storage->noteCopy(There.Begin, C.Bytes, C.Unwritten,
                       Size == To.Storage->Object.size());
  To.Storage->clearStale(There);
  for (const Cargo::Group &G : C.Bad)
    To.Storage->setStale(There.Begin + G.Offset, G.Which, G.Why);
  for (auto [R, Host] : partsOf(To, Offsets)) {
    noteDeviceBytes(*R, Host, C, R->deviceAddressOf(Host.Begin) - There.Begin);
    if (!Own) {
      Copies.clearHostBytes(Host);
      Copies.rewatch(Host);
    }
  }
}

void Transfer::finish() {
  if (To.IsOnDevice && !To.Storage)
    return;
  // No batch ends inside a page of the mapping.
  uint64_t Base = To.IsOnDevice ? From.Address : To.Address;
  forEachPiece({Base, Base + Size}, BatchSize, [&](Range Piece) {
    Range Offsets = shift(Piece, -Base);
    Cargo C = load(Offsets);
    To.IsOnDevice ? unloadOnDevice(Offsets, C) : unloadOnHost(Offsets, C);
  });
}

bool data::transfer(Coherence &Copies, const CopyEnd &From, const CopyEnd &To,
                    uint64_t Size, function_ref<Directive()> Current,
                    function_ref<bool()> Copy) {
  Transfer T(Copies, From, To, Size, Current);
  T.prepare();
  if (!Copy())
    return false;
  T.finish();
  return true;
}

//===- LaunchShadow.cpp - The shadow of one launch ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LaunchShadow.h"
#include "omptarget-asan/Heap.h"
#include "report/Report.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::races;
using namespace abi::races::cell;
using abi::races::Effect;
using abi::races::SiteExtent;
using Purpose = Allocation::Purpose;

/// What a launch may spend on cells of less than four bytes each.
static constexpr uint64_t MaxFineBytes = 1 << 20;
/// What it may spend on the cells of LDS.
static constexpr uint64_t MaxLDSBytes = 32 << 20;
/// How far the heap may grow in a launch, and still be checked.
static constexpr uint64_t HeapMargin = 8 << 20;
/// Up to this size it has small cells too, since shared variables lie there.
static constexpr uint64_t MaxFineHeap = 2 * HeapMargin;
/// A footprint that is more scattered is cut short.
static constexpr size_t MaxRuns = 1 << 16;

/// The logarithm of the size of the pieces that accesses are made of.
static uint32_t pieceShiftOf(uint8_t Effects) {
  return 3 - popcount(uint8_t(Effects & (Effect::Splits8 | Effect::Splits4 |
                                         Effect::Splits2)));
}

template <typename T> static MutableArrayRef<char> bytesOf(std::vector<T> &V) {
  return {reinterpret_cast<char *>(V.data()), V.size() * sizeof(T)};
}

LaunchShadow::Buffer &LaunchShadow::add(Range Bytes, uint8_t Effects) {
  Buffer &B = Buffers[Bytes.Begin];
  B.Bytes = Bytes;
  B.Effect |= Effects;
  B.NumPaths += Effects != 0;
  return B;
}

void LaunchShadow::describe(Buffer &B, const Device &D,
                            const MappingModel::State &Known) {
  B.HasCells = (B.Effect & Effect::Writes) &&
               (B.NumPaths > 1 || !(B.Effect & Effect::IsRaceFree));
  ChecksAll |= B.HasCells && B.NumPaths > 1;
  const Allocation *A = Known.Map.find(B.Bytes.Begin);
  B.Name = A ? A->Name : "";
  if (!IsFollowed || !B.Effect || (A && A->Use == Purpose::Firstprivate))
    return;

  Footprint &F = B.Print.emplace();
  F.Source = Footprint::Kernel;
  F.Device = D.number();
  F.IsOnHost = !A || A->Kind != MemoryKind::Device;
  F.Item = Launcher;
  F.Item.Name = "";
  if (A)
    F.Storage = *A;
  if (const Mapping *M = Known.Mappings.findByDevice(B.Bytes.Begin)) {
    F.ToDevice = M->OnDevice.Begin - M->Host.Begin;
    F.OwnsMapping = M->Item.Serial == Launcher.Serial;
    B.ReturnsToHost = F.OwnsMapping && M->Item.Clause.has(MapClause::From) &&
                      M->Members.size() <= 1;
  }
}

void LaunchShadow::findBuffers(const Device &D, const LaunchPlan &Plan,
                               const MappingModel::State &Known) {
  auto IsWanted = [&](uint8_t Effects) {
    return IsFollowed ? Effects : Effects & Effect::Writes;
  };
  // Globals and loaded pointers may lead to what no argument does.
  if (IsWanted(Effects.OnGlobals | Effects.OnAnything))
    for (const Allocation &A : Known.Map.all())
      if (uint8_t On = Effects.OnAnything |
                       (A.Use == Purpose::Global ? Effects.OnGlobals : 0);
          IsWanted(On) && A.hasExactBounds() && A.Use != Purpose::Runtime &&
          !A.IsFreed && (A.Owner == &D || A.Kind != MemoryKind::Device))
        add(A.Object, 0);

  for (auto [Argument, Info, On] :
       zip(Request.Region.Arguments, Plan.Arguments, Effects.OnArguments)) {
    const Allocation *A =
        Known.Map.find(Argument.Anchor ? Argument.Anchor : Argument.Value);
    // What is known only as a gap between allocations may be of any size.
    bool IsExact = Info.Allowed.End != abi::AllMemory.End;
    Range Bytes = A ? A->Object : Info.Allowed;
    bool IsBuffer = A ? !A->IsFreed && A->Use != Purpose::Runtime &&
                            A->Use != Purpose::DeviceHeap
                      : IsExact;
    OfArguments.push_back(On && IsBuffer ? &add(Bytes, On) : nullptr);
  }

  for (Buffer &B : make_second_range(Buffers)) {
    const Allocation *A = Known.Map.find(B.Bytes.Begin);
    if (A && A->Use == Purpose::Global)
      add(B.Bytes, Effects.OnGlobals);
    // The kernel has no version that trusts a loaded pointer.
    B.Effect |= Effects.OnAnything;
    describe(B, D, Known);
  }
}

Error LaunchShadow::addHeap(Device &D, uint64_t Heap) {
  uint8_t On = Effects.OnHeap | Effects.OnAnything;
  if (!Heap || !(On & Effect::Writes) || !I.uses(abi::ImageInfo::UsesHeap))
    return Error::success();
  std::vector<uint64_t> Header(offsetof(abi::Heap, Carved) / 8 + 1);
  if (Error E = D.read(Heap, bytesOf(Header)))
    return E;
  uint64_t Size = Header.front(), Carved = Header.back();
  uint64_t First = abi::Heap::headerSize(Size);
  uint64_t End = First + alignTo(Carved - First + HeapMargin, HeapMargin);
  Buffer &B = add({Heap + First, Heap + std::min(End, Size)}, On);
  B.HasCells = true;
  B.HasOwnBudget = B.Bytes.size() <= MaxFineHeap;
  B.Name = "the device heap";
  return Error::success();
}

void LaunchShadow::chooseLayout(const LaunchPlan &Plan, WarnFn Warn) {
  Block.NumTeams = Request.NumTeams;
  Block.MainThread = Request.Region.MainThread;
  unsigned TeamBits = Log2_64_Ceil(Request.NumTeams);
  Block.Layout =
      abi::races::CellLayout::get(Log2_32_Ceil(std::max(countSites(I), 1U)) + 1,
                                  Log2_32_Ceil(Request.NumThreads), TeamBits);

  uint8_t On = Effects.OnLDS | Effects.OnAnything;
  std::optional<Image::Kernel> Kernel = I.findKernel(Request.Region.KernelName);
  if (!(On & Effect::Writes) || !Kernel)
    return;
  abi::races::Buffer &LDS = Block.LDS;
  LDS.Size = alignTo(Kernel->Info.LDS.Size + Plan.Header.DynamicLDSSize, 8);
  LDS.CellShift = pieceShiftOf(On);
  uint64_t Bytes = std::max<uint64_t>(LDS.Size >> LDS.CellShift, 1) * 8;
  Block.LDSCopiesShift = std::min(TeamBits, Log2_64(MaxLDSBytes / Bytes));
  if (1ULL << (TeamBits - Block.LDSCopiesShift) > Block.Layout.numTeams()) {
    LDS = {};
    Warn("races on team-shared memory are not checked in a launch of " +
         Twine(Request.NumTeams) + " teams");
  }
}

std::pair<uint64_t, uint64_t> LaunchShadow::layOut(uint64_t CellBase,
                                                   uint64_t TableBase) {
  uint64_t CellBytes = 0, TableBytes = 0, FineBytes = 0;
  auto TakeCells = [&](uint64_t Bytes) {
    return CellBase + std::exchange(CellBytes, CellBytes + Bytes);
  };
  auto TakeTable = [&](uint64_t Bytes) {
    return TableBase +
           std::exchange(TableBytes, TableBytes + alignTo(Bytes, 8));
  };
  Block.Witnesses =
      TakeCells(sizeof(abi::races::Witness) << abi::races::Witness::IndexBits);
  Block.LDS.Cells = TakeCells((Block.LDS.Size >> Block.LDS.CellShift) * 8
                              << Block.LDSCopiesShift);
  if (IsFollowed)
    Block.Extents = TakeTable(countSites(I) * sizeof(SiteExtent));

  Block.NumBuffers = 0;
  for (Buffer &B : make_second_range(Buffers)) {
    abi::races::Buffer &Entry = B.Entry = {};
    if (!B.HasCells && !B.Print)
      continue;
    ++Block.NumBuffers;
    Entry.Begin = alignDown(B.Bytes.Begin, 8);
    Entry.Size = B.Bytes.End - Entry.Begin;
    Entry.CellShift = Entry.UnitShift = pieceShiftOf(B.Effect);
    auto Count = [&](uint32_t Shift) {
      return divideCeil(Entry.Size, 1 << Shift);
    };
    if (B.HasCells && Entry.CellShift < 2 && !B.HasOwnBudget) {
      if (FineBytes + Count(Entry.CellShift) * 8 <= MaxFineBytes)
        FineBytes += Count(Entry.CellShift) * 8;
      else
        Entry.CellShift = 2;
    }
    if (B.HasCells)
      Entry.Cells = TakeCells(Count(Entry.CellShift) * 8);
    if (B.Print)
      Entry.Footprint = TakeTable(divideCeil(Count(Entry.UnitShift), 2));
  }
  if (!Effects.SearchesBuffers)
    Block.NumBuffers = 0;
  Block.Buffers = TakeTable(Block.NumBuffers * sizeof(abi::races::Buffer));
  return {CellBytes, TableBytes};
}

Error LaunchShadow::place(Workspace &Space, LaunchPlan &Plan, WarnFn Warn) {
  Device &D = Space.device();
  if (Error E = addHeap(D, Plan.Header.Heap))
    return E;
  chooseLayout(Plan, Warn);

  auto SizeOf = [](const Buffer &B) { return B.Entry.Size; };
  auto All = make_second_range(Buffers);
  for (;;) {
    auto [CellBytes, TableBytes] = layOut(0, 0);
    auto Largest = max_element(All, [&](const Buffer &A, const Buffer &B) {
      return SizeOf(A) < SizeOf(B);
    });
    bool HasBuffers = Largest != All.end() && SizeOf(*Largest);
    if (!HasBuffers && !Block.LDS.Size)
      break;
    Expected<bool> HasRoom = Space.prepare(CellBytes, TableBytes);
    if (!HasRoom)
      return HasRoom.takeError();
    if (*HasRoom)
      break;
    if (any_of(All,
               [](Buffer &B) { return std::exchange(B.HasOwnBudget, false); }))
      continue;
    std::string What = "team-shared memory";
    if (HasBuffers) {
      Buffer &B = *Largest;
      What = ("'" + B.Name + "' (" + Twine(B.Bytes.size()) + " bytes)").str();
      B.HasCells = false;
      B.Print.reset();
    } else {
      Block.LDS = {};
    }
    Warn("races on " + What + " are not checked, because amdgpu device " +
         Twine(D.number()) + " has no room for the shadow");
  }
  layOut(Space.cells(), Space.tables());
  Block.Stamp = Space.stamp() << StampShift;

  std::vector<abi::races::Buffer> Table;
  for (const Buffer &B : All)
    if (SizeOf(B))
      Table.push_back(B.Entry);
  if (!Table.empty()) {
    Block.WatchedBegin = Table.front().Begin;
    Block.WatchedSize =
        Table.back().Begin + Table.back().Size - Block.WatchedBegin;
  }
  if (Block.LDS.Size) {
    Block.WatchedBegin = 0;
    Block.WatchedSize = UINT64_MAX;
  }
  for (auto [Index, B] : enumerate(OfArguments))
    if (B && SizeOf(*B))
      Block.WatchedArguments |= abi::races::Launch::bitOf(Index + 1);
  if (ChecksAll)
    Plan.extend(abi::Family::AllRaces, char());
  Plan.extend(abi::Family::Races, Block);
  for (const Buffer *B : OfArguments)
    Plan.extend(abi::Family::Races, B ? B->Entry : abi::races::Buffer{});
  return Block.NumBuffers
             ? D.write(Device::Patch{Block.Buffers, bytesOf(Table)})
             : Error::success();
}

Expected<std::vector<Run>> LaunchShadow::readRuns(Device &D, const Buffer &B,
                                                  Range Reached) const {
  const abi::races::Buffer &Entry = B.Entry;
  // Each byte tells of two units.
  static_assert(abi::races::Buffer::FootprintBits == 4);
  uint64_t Unit = 1 << Entry.UnitShift;
  uint64_t First = (Reached.Begin - Entry.Begin) / (2 * Unit);
  std::vector<uint8_t> Bits(divideCeil(Reached.End - Entry.Begin, 2 * Unit) -
                            First);
  if (Error E = D.read(Entry.Footprint + First, bytesOf(Bits)))
    return E;

  std::vector<Run> Runs;
  uint64_t At = Entry.Begin + First * 2 * Unit - B.Print->ToDevice;
  for (size_t N = 0; N < 2 * Bits.size() && Runs.size() < MaxRuns;
       ++N, At += Unit) {
    uint8_t Kinds = Bits[N / 2] >> N % 2 * 4 & 15;
    if (!Runs.empty() && Runs.back().Bytes.End == At &&
        Runs.back().Kinds == Kinds)
      Runs.back().Bytes.End += Unit;
    else if (Kinds)
      Runs.push_back({{At, At + Unit}, Kinds});
  }
  return Runs;
}

Expected<std::vector<Footprint>> LaunchShadow::readFootprints(Device &D) const {
  std::vector<Footprint> Prints;
  auto All = make_second_range(Buffers);
  if (none_of(All, [](const Buffer &B) { return B.Print; }))
    return Prints;
  std::vector<Range> Extents(countSites(I));
  static_assert(sizeof(Range) == sizeof(SiteExtent));
  if (Error E = D.read(Block.Extents, bytesOf(Extents)))
    return E;
  auto Trace = std::make_shared<KernelTrace>();
  Trace->Region = Request.Region;
  for (auto [Index, Extent] : enumerate(Extents))
    if (std::optional<Site> S = Extent.End ? findSite(I, Index) : std::nullopt)
      Trace->Sites.emplace_back(*S, Range{~Extent.Begin, Extent.End});

  for (const Buffer &B : All) {
    Range Reached = {UINT64_MAX, 0};
    for (Range Extent : make_second_range(Trace->Sites))
      if (Extent.Begin < B.Bytes.End && B.Bytes.Begin < Extent.End)
        Reached = hullOf(Reached, {std::max(Extent.Begin, B.Bytes.Begin),
                                   std::min(Extent.End, B.Bytes.End)});
    if (!B.Print || !Reached.End)
      continue;
    Footprint F = *B.Print;
    F.Trace = Trace;
    if (Error E = readRuns(D, B, Reached).moveInto(F.Runs))
      return E;
    if (!F.Runs.empty())
      Prints.push_back(F);
    if (!B.ReturnsToHost)
      continue;
    // To the host, the copy back changes only what the kernel has written.
    erase_if(F.Runs, [](Run R) { return !(R.Kinds & Run::WritingKinds); });
    for (Run &R : F.Runs)
      R.Kinds = Run::bitOf(abi::races::Write);
    F.Source = Footprint::MapCopy;
    F.IsOnHost = true;
    F.Direction = CopyDirection::FromDevice;
    F.Trace = nullptr;
    if (!F.Runs.empty())
      Prints.push_back(std::move(F));
  }
  return Prints;
}

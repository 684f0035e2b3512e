//===- Buffer.cpp - A device allocation's marks and stale bytes -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Buffer.h"
#include "report/Reporter.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::data;
using namespace abi::data;

static void check(Error E) {
  if (E)
    Reporter::fail(createStringError("the data checks cannot go on: " +
                                     toString(std::move(E))));
}

template <typename T> static T check(Expected<T> Value) {
  check(Value.takeError());
  return *Value;
}

std::vector<uint8_t> DeviceData::read(Range R) {
  std::vector<uint8_t> Bytes(R.size());
  NumBytesRead += R.size();
  check(D.read(R.Begin, {reinterpret_cast<char *>(Bytes.data()), R.size()}));
  return Bytes;
}

void DeviceData::write(uint64_t Address, ArrayRef<uint8_t> Bytes) {
  check(D.write(Device::Patch{
      Address, {reinterpret_cast<const char *>(Bytes.data()), Bytes.size()}}));
}

void DeviceData::fill(Range R, uint8_t Byte) {
  std::vector<uint8_t> Bytes(std::min(R.size(), 16 * BatchSize), Byte);
  for (uint64_t At = R.Begin; At < R.End; At += Bytes.size())
    write(At, ArrayRef(Bytes).take_front(R.End - At));
}

uint64_t DeviceData::allocate(uint64_t Size) {
  constexpr uint64_t Alignment = 64;
  return check(Pool.allocate(D, alignTo(std::max<uint64_t>(Size, 1), Alignment),
                             MemoryKind::Device));
}

void DeviceData::release(uint64_t Address) {
  check(Pool.release(D, Address, MemoryKind::Device));
}

Launch DeviceData::describe() {
  if (!Addresses.Marks) {
    Addresses.Marks =
        check(D.allocateInitialized(sizeof(LocalMarks), sizeof(LocalMarks)));
    Addresses.Spread = check(D.allocate(sizeof(uint32_t), MemoryKind::Pinned));
    hasSpread(/*Resets=*/true);
  }
  check(Uploaded.stage(Table, Table.takeChanges()));
  Addresses.Buffers = check(Uploaded.upload());
  return Addresses;
}

bool DeviceData::hasSpread(bool Resets) {
  if (!Addresses.Spread)
    return false;
  auto &Word = *abi::objectAt<abi::Atomic<uint32_t, abi::Scope::System>>(
      Addresses.Spread);
  bool IsSet = Word.load();
  if (Resets)
    Word.store(0);
  return IsSet;
}

Buffer::Buffer(DeviceData &Owner, Range Object, bool HasMarks)
    : Owner(Owner), Object(Object),
      State(Owner.allocate(sizeof(BufferState) +
                           (HasMarks ? Bitmap::sizeFor(Object.size()) : 0))),
      HasMarks(HasMarks), IsDefined(!HasMarks), FirstUnwritten(Object.End) {
  Owner.Table.insert(block(), {Object, State, abi::RegionKind::Live, 0});
}

Range Buffer::block() const {
  return {alignDown(Object.Begin, abi::shadow::Granule),
          alignTo(Object.End, abi::shadow::Granule)};
}

void Buffer::release() {
  Owner.Table.erase(block());
  Owner.release(State);
  if (StaleBitmap)
    Owner.release(StaleBitmap);
}

BufferState::Tracking Buffer::grain() const {
  if (!HasMarks)
    return BufferState::None;
  return HasByteWrites && !HasWordWrites ? BufferState::ByByte
                                         : BufferState::ByWord;
}

Mask Buffer::readBits(uint64_t Bitmap, Range R) {
  uint64_t First = R.Begin - Object.Begin;
  std::vector<uint8_t> Bits = Owner.read(
      {Bitmap + First / 8, Bitmap + divideCeil(First + R.size(), 8)});
  Mask Which(R.size());
  for (uint64_t I = 0, At = First % 8; I < R.size(); ++I, ++At)
    Which[I] = Bits[At / 8] >> At % 8 & 1;
  return Which;
}

static std::vector<uint8_t> pack(ArrayRef<uint8_t> Which) {
  std::vector<uint8_t> Bits(divideCeil(Which.size(), 8));
  for (uint64_t I = 0; I < Which.size(); ++I)
    Bits[I / 8] |= Which[I] << I % 8;
  return Bits;
}

void Buffer::writeMarks(Range R, ArrayRef<uint8_t> Unwritten) {
  uint64_t Before = (R.Begin - Object.Begin) % 8;
  uint64_t After = std::min((Object.Begin - R.End) % 8, Object.End - R.End);
  Mask Marks = Before ? readBits(marks(), {R.Begin - Before, R.Begin}) : Mask();
  Marks.resize(Before + R.size(), 1);
  transform(Unwritten, &Marks[Before], std::logical_not<>());
  if (After)
    append_range(Marks, readBits(marks(), {R.End, R.End + After}));
  Owner.write(marks() + (R.Begin - Object.Begin) / 8, pack(Marks));
}

void Buffer::fill() {
  if (std::exchange(IsDefined, true))
    return;
  Owner.fill(Object, FillByte);
  Owner.fill({marks(), marks() + Bitmap::sizeFor(Object.size())}, 0);
  FirstUnwritten = Object.Begin;
  IsFirstUnwrittenSure = true;
}

/// Which \p Bytes at \p Begin lie in a word whose part in them is all the fill.
/// Empty if there are none.
static Mask findFillWords(uint64_t Begin, ArrayRef<uint8_t> Bytes) {
  Mask Which;
  const uint8_t *Data = Bytes.data();
  for (uint64_t At = 0, End; At < Bytes.size(); At = End) {
    End = std::min<uint64_t>(Bytes.size(),
                             At + WordSize - (Begin + At) % WordSize);
    if (Data[At] != FillByte ||
        std::count(Data + At, Data + End, FillByte) != int64_t(End - At))
      continue;
    Which.resize(Bytes.size());
    std::fill(&Which[At], &Which[At] + (End - At), 1);
  }
  return Which;
}

void Buffer::noteCopy(uint64_t Begin, ArrayRef<uint8_t> Bytes,
                      ArrayRef<uint8_t> Unwritten, bool IsWhole) {
  if (!HasMarks)
    return;
  assert((IsDefined || IsWhole) && "the rest of the buffer is not filled");
  IsDefined = true;
  Range R = {Begin, Begin + Bytes.size()};
  if (IsWhole && Begin == Object.Begin)
    FirstUnwritten = Object.End;
  if (!Unwritten.empty()) {
    FirstUnwritten = std::min(FirstUnwritten, Begin);
    IsAllMarked = false;
  }
  IsFirstUnwrittenSure = false;

  // After a whole copy no single byte is left to find, so it spares the marks.
  HasWordWrites |= IsWhole && Unwritten.empty();
  HasByteWrites = true;
  if (!IsAllMarked && (!HasWordWrites || !Unwritten.empty() ||
                       !findFillWords(Begin, Bytes).empty()))
    writeMarks(R, Unwritten);
}

Mask Buffer::findPerhapsUnwritten(uint64_t Begin, ArrayRef<uint8_t> Bytes) {
  if (!HasMarks || IsAllMarked || !HasByteWrites)
    return Mask(Bytes.size());
  Mask Which = readBits(marks(), {Begin, Begin + Bytes.size()});
  for (auto [Bit, Byte] : zip_equal(Which, Bytes))
    Bit = !Bit && Byte == FillByte;
  return Which;
}

Mask Buffer::findUnwritten(uint64_t Begin, ArrayRef<uint8_t> Bytes) {
  Range R = {Begin, Begin + Bytes.size()};
  if (!HasMarks || IsAllMarked || !is_contained(Bytes, FillByte))
    return {};
  Mask Which;
  if (grain() == BufferState::ByByte) {
    Which = findPerhapsUnwritten(Begin, Bytes);
    return is_contained(Which, 1) ? Which : Mask();
  }

  if (findFillWords(Begin, Bytes).empty())
    return {};
  Range Words = intersect(
      Object, {alignDown(R.Begin, WordSize), alignTo(R.End, WordSize)});
  Which = findFillWords(Words.Begin, Words.size() == R.size()
                                         ? Bytes
                                         : ArrayRef(Owner.read(Words)));
  if (Which.empty())
    return {};
  Mask Marks = readBits(marks(), Words);
  forEachPiece(Words, WordSize, [&](Range Word) {
    uint64_t At = Word.Begin - Words.Begin;
    if (Which[At] && is_contained(ArrayRef(Marks).slice(At, Word.size()), 1))
      std::fill_n(&Which[At], Word.size(), 0);
  });
  Which = ArrayRef(Which).slice(R.Begin - Words.Begin, R.size()).vec();
  return is_contained(Which, 1) ? Which : Mask();
}

bool Buffer::hasUnwritten() {
  // What stays uninitialized is found again with a small read.
  for (uint64_t Size = PageSize;
       !IsFirstUnwrittenSure && FirstUnwritten < Object.End;
       Size = std::min(4 * Size, BatchSize)) {
    Range R = intersect(Object, {FirstUnwritten, FirstUnwritten + Size});
    Mask Which = findUnwritten(R.Begin, Owner.read(R));
    IsFirstUnwrittenSure = !Which.empty();
    FirstUnwritten += Which.empty() ? R.size() : find(Which, 1) - Which.begin();
  }
  return FirstUnwritten < Object.End;
}

void Buffer::markAll() {
  IsDefined = true;
  FirstUnwritten = Object.End;
  if (HasMarks && !std::exchange(IsAllMarked, true))
    Owner.fill({marks(), marks() + Bitmap::sizeFor(Object.size())}, UINT8_MAX);
}

void Buffer::noteEffects(uint8_t Effects) {
  HasByteWrites |= (Effects & WritesBytes) != 0;
  HasWordWrites |= (Effects & WritesWords) != 0;
}

void Buffer::noteWrites(bool HasSpread) {
  IsFirstUnwrittenSure = false;
  if (HasSpread && HasMarks) {
    FirstUnwritten = Object.Begin;
    IsAllMarked = false;
  }
}

void Buffer::noteStaleChange(Range R) {
  for (uint64_t Chunk = (R.Begin - Object.Begin) / PageSize;
       Object.Begin + Chunk * PageSize < R.End; ++Chunk)
    ChangedChunks.insert(Chunk);
}

void Buffer::setStale(uint64_t Begin, ArrayRef<uint8_t> Which,
                      const ReasonRef &Why) {
  Range R = {Begin, Begin + Which.size()};
  if (Why ? !is_contained(Which, 1) : !Stale.any(R))
    return;
  Stale.assign(Begin, Which, Why);
  noteStaleChange(R);
}

void Buffer::clearStale(Range R) {
  for (Range Piece : Stale.pagesIn(R))
    noteStaleChange(Piece);
  Stale.clear(R);
}

Mask Buffer::takeOverwritten(Range R) {
  auto First = SentChunks.lower_bound((R.Begin - Object.Begin) / PageSize);
  auto Last =
      SentChunks.lower_bound(divideCeil(R.End - Object.Begin, PageSize));
  if (First == Last)
    return {};
  Mask Bits = readBits(StaleBitmap, R), Overwritten(R.size());
  for (auto &[Chunk, Sent] : make_range(First, Last)) {
    uint64_t Base = Object.Begin + Chunk * PageSize;
    Range Part = intersect(R, {Base, Base + Sent.size()});
    for (uint64_t At = Part.Begin; At < Part.End; ++At) {
      Overwritten[At - R.Begin] = Sent[At - Base] && !Bits[At - R.Begin];
      Sent[At - Base] = Bits[At - R.Begin];
    }
  }
  setStale(R.Begin, Overwritten, nullptr);
  return Overwritten;
}

void Buffer::upload() {
  if (!Stale.empty() && !StaleBitmap) {
    uint64_t Size = Bitmap::sizeFor(Object.size());
    StaleBitmap = Owner.allocate(Size);
    Owner.fill({StaleBitmap, StaleBitmap + Size}, 0);
  }

  // Neighbouring chunks go in one copy.
  Mask Run;
  uint64_t RunBegin = 0;
  auto Flush = [&] {
    if (!Run.empty())
      Owner.write(StaleBitmap + RunBegin / 8, pack(std::exchange(Run, {})));
  };
  for (uint64_t Chunk : std::exchange(ChangedChunks, {})) {
    uint64_t Offset = Chunk * PageSize;
    Range R = intersect(
        Object, {Object.Begin + Offset, Object.Begin + Offset + PageSize});
    bool WasSent = SentChunks.erase(Chunk);
    // A running kernel may be clearing a bit that we would set again.
    if (WasSent && NumLaunches)
      Stale.clear(R);
    Mask Which = Stale.maskOf(R);
    if (is_contained(Which, 1))
      SentChunks[Chunk] = Which;
    else if (!WasSent)
      continue;
    if (RunBegin + Run.size() != Offset || Run.size() >= BatchSize) {
      Flush();
      RunBegin = Offset;
    }
    append_range(Run, Which);
  }
  Flush();

  if (std::exchange(IsHeaderSent, true) && Header.Stale == StaleBitmap &&
      Header.Grain == grain())
    return;
  Header = {StaleBitmap, grain(), 0};
  Owner.write(State,
              {reinterpret_cast<const uint8_t *>(&Header), sizeof(Header)});
}

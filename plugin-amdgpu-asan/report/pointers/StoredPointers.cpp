//===- StoredPointers.cpp - Pointers inside device memory -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "StoredPointers.h"
#include "mapping/MappingTable.h"
#include "memory/AllocationMap.h"
#include "report/HostMemory.h"
#include "report/Naming.h"
#include "report/Objects.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace omptarget_asan;
using Purpose = Allocation::Purpose;

static constexpr uint64_t WordSize = sizeof(uint64_t);

// These keep a report quick, however much is mapped.
static constexpr size_t MaxHolders = 256;
static constexpr uint64_t MaxTypedWords = 1 << 17, MaxUntypedWords = 1 << 13;
static constexpr size_t MaxResults = 4;

namespace {

/// The first words of an allocation, on both sides. A side that cannot be read
/// has none.
struct Contents {
  const Allocation &A;
  const Mapping *M;
  std::optional<TypedObject> Type;
  uint64_t Begin = 0;
  size_t NumWords = 0;
  std::vector<uint64_t> OnDevice = {}, OnHost = {};
};

class Search {
public:
  Search(Range Values, const Report &R, const ProgramState &State)
      : Values(Values), R(R), State(State),
        CanReadDevice(State.CanReadDevices) {}

  void scan(const Allocation &A);
  std::vector<StoredPointer> takeResults() { return std::move(Results); }

private:
  bool seeksNull() const { return !Values.Begin; }
  void read(Contents &C);
  void consider(const Contents &C, size_t Index);
  void add(StoredPointer P, uint64_t Rank, const Allocation &Holder);

  Range Values;
  const Report &R;
  const ProgramState &State;
  bool CanReadDevice;
  uint64_t BestRank = 0;
  std::vector<StoredPointer> Results;
};

} // namespace

void Search::read(Contents &C) {
  auto Fill = [&](std::vector<uint64_t> &Words, auto Read) {
    Words.resize(C.NumWords);
    if (!Read(MutableArrayRef(reinterpret_cast<char *>(Words.data()),
                              C.NumWords * WordSize)))
      Words.clear();
    return !Words.empty();
  };
  CanReadDevice =
      CanReadDevice && Fill(C.OnDevice, [&](MutableArrayRef<char> Bytes) {
        return C.A.Owner->tryRead(C.Begin, Bytes);
      });
  if (C.M)
    Fill(C.OnHost, [&](MutableArrayRef<char> Bytes) {
      return readHostMemory(C.M->hostAddressOf(C.Begin), Bytes);
    });
}

void Search::scan(const Allocation &A) {
  Contents C = {A, State.Mappings.findByDevice(A.Object.Begin),
                typeOf(A, State, R.Stack)};
  // Zeros are everywhere, so only a type makes one a null pointer.
  if (C.Type ? !C.Type->mayHoldPointers() : seeksNull())
    return;
  C.Begin = alignTo(A.Object.Begin, WordSize);
  if (C.Begin + WordSize > A.Object.End)
    return;
  C.NumWords = std::min((A.Object.End - C.Begin) / WordSize,
                        C.Type ? MaxTypedWords : MaxUntypedWords);
  read(C);
  for (size_t Index = 0; Index < C.NumWords; ++Index)
    consider(C, Index);
}

static StoredPointer::Transfer transferOf(const StoredPointer &P,
                                          const Mapping *M, uint64_t Address) {
  if (P.Value && P.Value == P.HostValue)
    return StoredPointer::Copied;
  if (!M || M->Origin != Mapping::Source::Clause)
    return StoredPointer::Unknown;
  if (M->Members.empty())
    return M->Item.Clause.has(MapClause::To) ? StoredPointer::Unknown
                                             : StoredPointer::NotCopied;
  return any_of(M->Members,
                [&](Range Member) {
                  return Member.contains(M->hostAddressOf(Address));
                })
             ? StoredPointer::Unknown
             : StoredPointer::LeftOut;
}

/// Returns false if \p Type has no pointer at \p Address.
static bool name(StoredPointer &P, const TypedObject &Type, uint64_t Address) {
  TypedObject Part = Type.partAt({Address, Address + WordSize});
  P.Expression = Part.Expression;
  P.Lambda = Part.Lambda;
  P.IsReference = Part.Type.category() == DataType::Reference;
  P.IsVTablePointer = Part.IsVTablePointer;
  P.IsDescriptor = Part.Type.isFortran();
  if (P.IsDescriptor)
    return Part.isPointer() && Part.Address == Address;
  if (Part.Type.category() == DataType::Opaque)
    P.Container = Part.Type.name();
  return Part.isPointer() || Part.IsPointee ||
         (Part.Type.category() == DataType::Opaque && Part.mayHoldPointers());
}

void Search::consider(const Contents &C, size_t Index) {
  uint64_t Address = C.Begin + Index * WordSize;
  StoredPointer P;
  if (!C.OnHost.empty())
    P.HostValue = C.OnHost[Index];
  if (!C.OnDevice.empty())
    P.Value = C.OnDevice[Index];
  else if (!P.HostValue || C.M->Attachments.count(C.M->hostAddressOf(Address)))
    return;
  if (P.Value && !Values.contains(*P.Value))
    return;

  P.Source = transferOf(P, C.M, Address);
  bool IsUndefined = P.Source == StoredPointer::LeftOut ||
                     P.Source == StoredPointer::NotCopied;
  if (!P.Value && !IsUndefined) {
    if (!Values.contains(*P.HostValue))
      return;
    P.Value = P.HostValue;
    P.Source = StoredPointer::Copied;
  }
  if (C.Type && !name(P, *C.Type, Address))
    return;
  if (C.Type && C.Type->IsPointee && P.Expression == C.Type->Expression)
    P.Expression = P.Container = "";

  // An undefined pointer that cannot be read may hold anything, but one that is
  // known to fit comes first. So does a null one that the host has set.
  uint64_t Rank = P.Value ? *P.Value - Values.Begin + 1 : 0;
  bool IsNullOnlyHere = seeksNull() && P.HostValue.value_or(0);
  if ((!P.Value || seeksNull()) &&
      (P.Expression.empty() || !P.Container.empty()))
    return;
  if (seeksNull() && !IsNullOnlyHere && C.A.Use == Purpose::Global)
    return;
  P.Offset = Address - C.A.Object.Begin;
  add(std::move(P), Rank + IsNullOnlyHere, C.A);
}

/// Whether \p A and \p B are one member of two elements of an array.
static bool areAlike(StringRef A, StringRef B) {
  auto WithoutIndices = [](StringRef Text) {
    std::string Result;
    for (StringRef Piece : split(Text, '['))
      Result += Piece.drop_while(isDigit);
    return Result;
  };
  return WithoutIndices(A) == WithoutIndices(B);
}

void Search::add(StoredPointer P, uint64_t Rank, const Allocation &Holder) {
  if (Rank < BestRank)
    return;
  if (std::exchange(BestRank, Rank) < Rank)
    Results.clear();
  for (StoredPointer &Earlier : Results)
    if (Earlier.Holder.Addresses.Begin == Holder.Object.Begin &&
        areAlike(Earlier.Expression, P.Expression)) {
      Earlier.NumAlike += Earlier.Expression != P.Expression;
      return;
    }
  if (Results.size() == MaxResults)
    return;
  P.Holder = describe(Holder, State);
  Results.push_back(std::move(P));
}

std::vector<StoredPointer>
omptarget_asan::findStoredPointers(Range Values, const Report &R,
                                   const Device &D, const TargetRegion *Region,
                                   const ProgramState &State) {
  SmallSetVector<const Allocation *, 8> Holders;
  auto Add = [&](const Allocation *A) {
    if (A && !A->IsFreed && A->hasExactBounds() && A->Use != Purpose::Runtime &&
        (A->Owner == &D || A->Kind != MemoryKind::Device) &&
        Holders.size() < MaxHolders)
      Holders.insert(A);
  };
  if (Region)
    for (const KernelArgument &Argument : Region->Arguments)
      Add(State.Map.find(Argument.Anchor ? Argument.Anchor : Argument.Value));
  for (size_t I = 0; I < Holders.size(); ++I)
    if (const Mapping *M =
            State.Mappings.findByDevice(Holders[I]->Object.Begin))
      for (const auto &Entry : M->Attachments)
        Add(State.Map.reachedBy(Entry.second.DeviceValue));
  for (const Allocation &A : State.Map.all())
    if (A.Use == Purpose::Global)
      Add(&A);
  size_t NumReachable = Holders.size();
  // A kernel or a lambda may have stored a pointer to any of the rest.
  if (Values.Begin)
    for (const Allocation &A : State.Map.all())
      Add(&A);

  for (ArrayRef<const Allocation *> Group :
       {Holders.getArrayRef().take_front(NumReachable),
        Holders.getArrayRef().drop_front(NumReachable)}) {
    Search Pointers(Values, R, State);
    for (const Allocation *A : Group)
      Pointers.scan(*A);
    if (std::vector<StoredPointer> Found = Pointers.takeResults();
        !Found.empty())
      return Found;
  }
  return {};
}

//===- PointerOrigin.cpp - Finds the missing map clause -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "PointerOrigin.h"
#include "memory/AllocationMap.h"
#include "report/Explanation.h"
#include "report/HostMemory.h"
#include "report/Objects.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace omptarget_asan;
using Purpose = Allocation::Purpose;

bool omptarget_asan::isNearNull(uint64_t Address) {
  constexpr uint64_t Reach = 1 << 20;
  return Address + Reach < 2 * Reach;
}

namespace {

/// A pointer from which the address may have been computed.
struct Candidate {
  uint64_t Distance = UINT64_MAX;
  /// It is one of these two.
  const KernelArgument *Argument = nullptr;
  const Allocation *Holder = nullptr;
  uint64_t Offset = 0;
};

class Search {
public:
  explicit Search(uint64_t Address) : Address(Address) {
    constexpr uint64_t MaxDistance = uint64_t(1) << 30;
    if (isNearNull(Address))
      Plausible = {0, 1};
    else if (std::optional<HostObject> Object = findHostObject(Address))
      Plausible = {Object->Addresses.Begin, Object->Addresses.End + 1};
    else
      Plausible = {Address - std::min(Address / 2, MaxDistance), Address + 1};
  }

  void consider(const KernelArgument &Argument) {
    // A literal zero is more often a number than a pointer.
    if (Argument.Kind == KernelArgument::Unmapped ||
        (Argument.Kind == KernelArgument::Literal && Argument.Value))
      consider(Argument.Value, {0, &Argument, nullptr, 0});
  }

  void considerContents(const Allocation &A) {
    constexpr uint64_t MaxWords = 8192;
    uint64_t Begin = alignTo(A.Object.Begin, sizeof(uint64_t));
    std::vector<uint64_t> Words(
        Begin < A.Object.End
            ? std::min((A.Object.End - Begin) / sizeof(uint64_t), MaxWords)
            : 0);
    if (Words.empty() ||
        !A.Owner->tryRead(Begin, {reinterpret_cast<char *>(Words.data()),
                                  Words.size() * sizeof(uint64_t)}))
      return;
    for (auto [Index, Word] : enumerate(Words))
      consider(Word, {0, nullptr, &A,
                      Begin - A.Object.Begin + Index * sizeof(uint64_t)});
  }

  const Candidate &best() const { return Best; }

private:
  void consider(uint64_t Pointer, Candidate S) {
    if (!Plausible.contains(Pointer))
      return;
    S.Distance = AbsoluteDifference(Pointer, Address);
    if (S.Distance < Best.Distance)
      Best = S;
  }

  uint64_t Address;
  Range Plausible;
  Candidate Best;
};

struct BadPointer {
  bool IsHostAddress = false;
  bool IsForeign = false;
  SourceLocation Region;
  /// The arguments that it may be. IsSure says that it is the only one.
  SmallVector<KernelArgument, 1> Arguments;
  bool IsSure = false;
  /// The objects that it may have been read from, and where in the only one.
  std::vector<MemoryObject> Holders;
  std::optional<uint64_t> Offset;

  void explain(Explanation &Out) const;
  void explainArgument(Explanation &Out, const KernelArgument &Argument) const;
};

} // namespace

/// The live copies of the user's variables; the kernel's own arguments first.
static SmallSetVector<const Allocation *, 8>
variablesOf(const TargetRegion *Region, const AllocationMap &Map,
            bool OnlyArguments) {
  constexpr size_t MaxCount = 256;
  SmallSetVector<const Allocation *, 8> Found;
  auto Add = [&](const Allocation *A) {
    if (A && !A->IsFreed && A->hasExactBounds() && A->Use != Purpose::Runtime &&
        Found.size() < MaxCount)
      Found.insert(A);
  };
  if (Region)
    for (const KernelArgument &Argument : Region->Arguments)
      Add(Map.find(Argument.Anchor));
  if (!OnlyArguments)
    for (const Allocation &A : Map.all())
      Add(&A);
  return Found;
}

void BadPointer::explainArgument(Explanation &Out,
                                 const KernelArgument &Argument) const {
  std::string Name =
      Argument.Name.empty() ? "an argument" : ("'" + Argument.Name + "'").str();
  std::string Place =
      "the target region" + (Region ? " at " + Region.str() : "");
  StringRef Lead = IsSure ? "it comes from" : "it probably comes from";
  if (!Argument.Value) {
    Out.note(
        formatv("{0} {1}, which was null when {2} began", Lead, Name, Place));
  } else if (Argument.Kind == KernelArgument::Literal) {
    Out.note(formatv("{0} {1}, which {2} takes as it is, without mapping", Lead,
                     Name, Place));
  } else {
    Out.note(formatv("{0} {1}, which had no device copy when {2} began", Lead,
                     Name, Place));
    if (Argument.Name.empty())
      return;
    std::string Clause =
        formatv("map({0}[0:count])", Argument.Name.split('[').first);
    if (IsSure)
      Out.setHint("map what it points to, on that region or around it, as in " +
                  Clause + ".");
    else
      Out.note("a clause such as " + Clause + " is probably missing");
  }
}

void BadPointer::explain(Explanation &Out) const {
  const Report &R = Out.report();
  Out.note(hex(*R.What.Address) +
           (R.Kind == BugKind::NullDereference
                ? " is a null pointer, or an offset from one"
            : IsHostAddress
                ? " is a host address, which the device was never given"
                : " is not an address that the device was given"));
  for (const KernelArgument &Argument : Arguments)
    explainArgument(Out, Argument);
  for (const MemoryObject &Holder : Holders) {
    if (Offset) {
      Out.note(
          formatv("it probably comes from the pointer at byte {0} of the {1}; "
                  "that pointer was copied, "
                  "but no map clause names what it points to",
                  *Offset, nounFor(Holder)));
      Out.describeHistory(Holder);
      continue;
    }
    SourceLocation Place =
        Holder.Created ? Holder.Created->Directive : SourceLocation();
    Out.note(formatv(
        "the pointer may have been read from the {0}{1}", nounFor(Holder),
        Place && !Holder.MapType.empty()
            ? formatv(", mapped ({0}) at {1}", Holder.MapType, Place.str())
                  .str()
            : ""));
  }
  if (IsForeign)
    Out.setHint(
        "this memory was not allocated through OpenMP. If another library "
        "owns it, announce it with ompx_asan_register_memory, or set "
        "LIBOMPTARGET_ASAN=allow_unmapped=1.");
}

static void search(BadPointer &Why, uint64_t Address,
                   const TargetRegion *Region, const ProgramState &State) {
  Search Pointers(Address);
  if (Region)
    for (const KernelArgument &Argument : Region->Arguments)
      Pointers.consider(Argument);
  // Zeros are everywhere, so they prove nothing.
  if (!isNearNull(Address) && State.CanReadDevices)
    for (const Allocation *A :
         variablesOf(Region, State.Map, /*OnlyArguments=*/false))
      Pointers.considerContents(*A);

  const Candidate &Best = Pointers.best();
  if (Best.Holder) {
    Why.Holders = {describe(*Best.Holder, State.Symbols)};
    Why.Offset = Best.Offset;
  } else if (Best.Argument) {
    for (const KernelArgument &Argument : Region->Arguments)
      if (Argument.Value == Best.Argument->Value &&
          Argument.Kind == Best.Argument->Kind)
        Why.Arguments.push_back(Argument);
  } else {
    for (const Allocation *A :
         variablesOf(Region, State.Map, /*OnlyArguments=*/true))
      Why.Holders.push_back(describe(*A, State.Symbols));
  }
}

void omptarget_asan::findPointerOrigin(Report &R, const KernelArgument *Source,
                                       const TargetRegion *Region,
                                       bool IsForeign,
                                       const ProgramState &State) {
  BadPointer Why;
  Why.IsHostAddress = isHostReadable(*R.What.Address);
  Why.IsForeign = IsForeign;
  if (Region)
    Why.Region = Region->Directive;
  Why.IsSure = Source && Source->Kind != KernelArgument::Mapped;
  if (Why.IsSure)
    Why.Arguments = {*Source};
  else
    search(Why, *R.What.Address, Region, State);

  if (!Why.Arguments.empty())
    R.Variable = Why.Arguments.back().Name;
  else if (Why.Offset)
    R.Variable = Why.Holders[0].Name;
  R.Why = std::move(Why);
}

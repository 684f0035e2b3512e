//===- StrayPointers.cpp - Finds the missing map clause -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "StrayPointers.h"
#include "memory/AllocationMap.h"
#include "report/HostMemory.h"
#include "report/Narrator.h"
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
struct Suspect {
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
    if (Words.empty() || errorToBool(A.Owner->read(
                             Begin, {reinterpret_cast<char *>(Words.data()),
                                     Words.size() * sizeof(uint64_t)})))
      return;
    for (auto [Index, Word] : enumerate(Words))
      consider(Word, {0, nullptr, &A,
                      Begin - A.Object.Begin + Index * sizeof(uint64_t)});
  }

  const Suspect &best() const { return Best; }

private:
  void consider(uint64_t Pointer, Suspect S) {
    if (!Plausible.contains(Pointer))
      return;
    S.Distance = AbsoluteDifference(Pointer, Address);
    if (S.Distance < Best.Distance)
      Best = S;
  }

  uint64_t Address;
  Range Plausible;
  Suspect Best;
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

static void blameArgument(Report &R, const KernelArgument &Argument,
                          const TargetRegion &Region, bool IsSure) {
  R.Variable = Argument.Name;
  std::string Name =
      Argument.Name.empty() ? "an argument" : ("'" + Argument.Name + "'").str();
  std::string Place = "the target region" +
                      (Region.Directive ? " at " + Region.Directive.str() : "");
  StringRef Lead = IsSure ? "it comes from" : "it probably comes from";
  if (!Argument.Value) {
    R.note(
        formatv("{0} {1}, which was null when {2} began", Lead, Name, Place));
  } else if (Argument.Kind == KernelArgument::Literal) {
    R.note(formatv("{0} {1}, which {2} takes as it is, without mapping", Lead,
                   Name, Place));
  } else {
    R.note(formatv("{0} {1}, which had no device copy when {2} began", Lead,
                   Name, Place));
    if (Argument.Name.empty())
      return;
    std::string Clause =
        formatv("map({0}[0:count])", Argument.Name.split('[').first);
    if (IsSure)
      R.Hint = "map what it points to, on that region or around it, as in " +
               Clause + ".";
    else
      R.note("a clause such as " + Clause + " is probably missing");
  }
}

void omptarget_asan::traceStrayPointer(Report &R, uint64_t Address,
                                       const KernelArgument *Source,
                                       const TargetRegion *Region,
                                       const Evidence &Known) {
  if (Source && Source->Kind != KernelArgument::Mapped)
    return blameArgument(R, *Source, *Region, /*IsSure=*/true);

  bool IsNull = isNearNull(Address);
  Search Pointers(Address);
  if (Region)
    for (const KernelArgument &Argument : Region->Arguments)
      Pointers.consider(Argument);
  // Zeros are everywhere, so they prove nothing.
  if (!IsNull && Known.CanReadDevices)
    for (const Allocation *A :
         variablesOf(Region, Known.Map, /*OnlyArguments=*/false))
      Pointers.considerContents(*A);

  Narrator Tell(R, Known.Symbols);
  const Suspect &Best = Pointers.best();
  if (Best.Holder) {
    R.Variable = Best.Holder->Name;
    R.note(formatv("it probably comes from the pointer at byte {0} of the {1}; "
                   "that pointer was copied, "
                   "but no map clause names what it points to",
                   Best.Offset, Narrator::nounFor(*Best.Holder)));
    Tell.tellHistory(*Best.Holder);
    return;
  }
  if (Best.Argument) {
    for (const KernelArgument &Argument : Region->Arguments)
      if (Argument.Value == Best.Argument->Value &&
          Argument.Kind == Best.Argument->Kind)
        blameArgument(R, Argument, *Region, /*IsSure=*/false);
    return;
  }
  for (const Allocation *A :
       variablesOf(Region, Known.Map, /*OnlyArguments=*/true)) {
    const SourceLocation &Place = A->Created.directive();
    R.note(formatv(
        "the pointer may have been read from the {0}{1}", Narrator::nounFor(*A),
        Place && !A->MapType.empty()
            ? formatv(", mapped ({0}) at {1}", A->MapType, Place.str()).str()
            : ""));
  }
}

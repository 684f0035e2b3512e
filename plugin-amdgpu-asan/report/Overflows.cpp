//===- Overflows.cpp - Counts an overflow in elements ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Overflows.h"
#include "mapping/MappingTable.h"
#include "memory/Allocation.h"
#include "report/Explanation.h"
#include "report/HostMemory.h"
#include "report/Naming.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace omptarget_asan;
using Section = TypedObject::Section;

namespace {

struct IndexOutsideArray {
  Section Array;
  int64_t Index;

  void explain(Explanation &Out) const;
};

struct IndexOutsideSection {
  /// Such as "m.pts[50].y".
  std::string Part;
  int64_t Index;
  Section Mapped;
  StringRef MapType;
  /// The elements that the host has, if that is known.
  std::optional<Section> OnHost;

  void explain(Explanation &Out) const;
};

struct MemberNotMapped {
  std::string Member;
  /// What would map it.
  std::string Item;
  /// The mapped array that lies next to it, if any.
  std::string Neighbour;

  void explain(Explanation &Out) const {
    std::string Doubt = Neighbour.empty()
                            ? ""
                            : ", unless an index has left '" + Neighbour + "'";
    Out.setHint(formatv("the access is to '{0}', which the map clause leaves "
                        "out. Add {1}{2}.",
                        Member, mapClause(mapTypeFor(Out.report().What), Item),
                        Doubt));
  }
};

/// For a section whose rows or elements have no known size.
struct OffsetOutsideSection {
  int64_t Offset, First, Last;
  /// The type that those count, or empty for bytes.
  std::string Unit;

  void explain(Explanation &Out) const {
    if (Unit.empty())
      Out.setHint(
          formatv("the access is to byte {0} of the array; the map clause "
                  "covers bytes {1} to {2}.",
                  Offset, First, Last));
    else
      Out.setHint(
          formatv("the access is to element {0}; the map clause covers "
                  "elements {1} to {2}, counting each '{3}' of each row.",
                  Offset, First, Last, Unit));
  }
};

struct SectionOutsideHostObject {
  Section Named, OnHost;

  void explain(Explanation &Out) const;
};

} // namespace

/// Such as "element 5", or for Fortran "'a(1,3)' or 'a(11,2)'", which have one
/// address. \p Index lies outside \p S.
static std::string elementBeyond(const Section &S, int64_t Index) {
  if (!S.Shape)
    return formatv("element {0}", Index);
  std::string Other = S.Shape->elementInColumnOf(
      std::clamp(Index, S.First, S.Last) * S.ElementSize,
      Index * S.ElementSize);
  return "'" + S.element(Index) + "'" +
         (Other.empty() ? "" : " or '" + S.Array + Other + "'");
}

/// Such as "elements 0 to 9", or for Fortran "'a(1:10)'".
static std::string elementsOf(const Section &S) {
  return S.Shape ? "'" + S.str() + "'"
                 : formatv("elements {0} to {1}", S.First, S.Last).str();
}

std::string omptarget_asan::describeIndex(const Section &Array, int64_t Index) {
  return formatv("the access is to {0}; {1} {2}.", elementBeyond(Array, Index),
                 Array.Shape ? "the array is" : "'" + Array.Array + "' has",
                 elementsOf(Array));
}

void IndexOutsideArray::explain(Explanation &Out) const {
  Out.setHint(describeIndex(Array, Index));
}

void IndexOutsideSection::explain(Explanation &Out) const {
  Section Needed = Mapped;
  Needed.First = std::min(Needed.First, Index);
  Needed.Last = std::max(Needed.Last, Index);
  std::string Clause = mapClause(MapType, Needed.str());
  std::string Cure;
  if (!OnHost)
    Cure = formatv(
        "Correct the index in '{0}', or widen the section to at least {1}.",
        Part, Clause);
  else if (Index < OnHost->First || Index > OnHost->Last)
    Cure = formatv("The host has no '{0}' either, so correct the index.", Part);
  else
    Cure = formatv("The host has {0}. To reach '{1}', widen the section to at "
                   "least {2}.",
                   elementsOf(*OnHost), Part, Clause);
  // Fortran maps whole arrays with no clause.
  Out.setHint(formatv("the access is to {0}; the map{1} covers {2}. {3}",
                      elementBeyond(Mapped, Index),
                      Mapped.Shape ? "" : " clause", elementsOf(Mapped), Cure));
}

void SectionOutsideHostObject::explain(Explanation &Out) const {
  auto LengthOf = [](const Section &S) {
    return uint64_t(S.Last - S.First + 1);
  };
  if (Named.Shape)
    return Out.setHint(
        formatv("the map covers {0}, but the host has less. Map at most {1}.",
                elementsOf(Named), elementsOf(OnHost)));
  StringRef Reminder;
  if (LengthOf(Named) == LengthOf(OnHost) * Named.ElementSize)
    Reminder = " A section's length counts elements, not bytes.";
  else if (Named.First && LengthOf(Named) <= uint64_t(OnHost.Last) + 1)
    Reminder =
        " A section gives its first element and its length, not its end.";
  Out.setHint(
      formatv("the map clause covers elements {0} to {1}, but the host's "
              "last is {2}. Map at most '{3}'.{4}",
              Named.First, Named.Last, OnHost.Last, OnHost.str(), Reminder));
}

/// The part of \p Bytes that lies outside \p Object.
static Range excessOf(Range Bytes, Range Object) {
  if (Object.contains(Bytes.Begin))
    return {Object.End, std::max(Bytes.End, Object.End + 1)};
  uint64_t End = std::max(Bytes.End, Bytes.Begin + 1);
  return {Bytes.Begin,
          Bytes.Begin < Object.Begin ? std::min(End, Object.Begin) : End};
}

Cause omptarget_asan::findOverflowCause(const Report &R,
                                        const TypedObject &Variable,
                                        Range Addresses) {
  Range Bad = excessOf(R.What.bytes(), Addresses);
  std::optional<Section> S = Variable.sectionAt(hullOf(Addresses, Bad));
  if (!S || !S->Count)
    return {};
  S->First = 0;
  S->Last = *S->Count - 1;
  return IndexOutsideArray{*S, S->indexOf(Bad.Begin)};
}

/// The elements of the array of \p S that exist on the host.
static std::optional<Section> findHostExtent(Section S, const Mapping *M) {
  if (S.Count) {
    S.First = 0;
    S.Last = *S.Count - 1;
    return S;
  }
  std::optional<HostObject> Object =
      M ? findHostObject(M->Host.Begin) : std::nullopt;
  if (!Object || Object->Freed ||
      !Object->Addresses.contains(M->Host.Begin, M->Host.size()))
    return std::nullopt;
  S.First = S.indexOf(M->deviceAddressOf(Object->Addresses.Begin) - 1) + 1;
  S.Last = S.indexOf(M->deviceAddressOf(Object->Addresses.End)) - 1;
  return S;
}

static Cause countWithoutRows(const std::optional<TypedObject> &Object,
                              const Allocation &A, uint64_t Address) {
  DataType Unit;
  if (Object && Object->IsPointee)
    Unit = Object->Type.element();
  else if (Object && Object->Type.category() == DataType::Array)
    Unit = Object->Type;
  while (Unit.category() == DataType::Array)
    Unit = Unit.element();
  uint64_t Size = Unit.size().value_or(0);
  Section S = {"", Size ? Size : 1, 0,
               0,  std::nullopt,    A.Object.Begin - A.SectionOffset};
  return OffsetOutsideSection{S.indexOf(Address), S.indexOf(A.Object.Begin),
                              S.indexOf(A.Object.End - 1),
                              Size ? Unit.name() : ""};
}

static Cause findMemberCause(const TypedObject &Object, const Allocation &A,
                             Range Bad) {
  TypedObject Part = Object.partAt({Bad.Begin, Bad.Begin + 1});
  // The access is to padding.
  if (Part.Type.category() == DataType::Record)
    return {};
  uint64_t Edge =
      Bad.Begin < A.Object.Begin ? A.Object.Begin : A.Object.End - 1;
  std::optional<Section> Neighbour = Object.sectionAt({Edge, Edge + 1});
  if (Neighbour && Neighbour->Origin == Object.Address && Object.IsPointee)
    Neighbour.reset();
  std::string Item = Part.Expression;
  if (Part.Type.category() == DataType::Pointer)
    Item += Part.Type.isFortran() ? "" : "[0:count]";
  else if (std::optional<Section> S =
               Object.sectionAt({Bad.Begin, Bad.Begin + 1}))
    Item = S->Count ? S->Array : S->str();
  return MemberNotMapped{Part.Expression, Item,
                         Neighbour ? Neighbour->Array : ""};
}

/// None unless \p A is whole elements of an array that also holds \p Bad.
static std::optional<Cause> findSectionCause(const TypedObject &Object,
                                             const Allocation &A, Range Bad,
                                             const ProgramState &State) {
  std::optional<Section> S = Object.sectionAt(hullOf(A.Object, Bad));
  if (!S || (A.Object.Begin - S->Origin) % S->ElementSize ||
      A.Object.size() % S->ElementSize)
    return std::nullopt;
  S->First = S->indexOf(A.Object.Begin);
  S->Last = S->indexOf(A.Object.End - 1);
  // A vector access may go on into the next element.
  int64_t Index = S->indexOf(Bad.Begin);
  Bad.End = std::min(Bad.End, S->Origin + (Index + 1) * S->ElementSize);
  return IndexOutsideSection{
      Object.partAt(Bad).Expression, Index, *S, A.MapType,
      findHostExtent(*S, State.Mappings.findByDevice(A.Object.Begin))};
}

Cause omptarget_asan::findOverflowCause(const Report &R, const Allocation &A,
                                        const ProgramState &State) {
  std::optional<TypedObject> Object = typeOf(A, State, R.Stack);
  if (A.MapType.empty())
    return Object ? findOverflowCause(R, *Object, A.Object) : Cause();

  Range Bad = excessOf(R.What.bytes(), A.Object);
  if (Object) {
    if (std::optional<Cause> Why = findSectionCause(*Object, A, Bad, State))
      return *Why;
    if (Object->partAt({Bad.Begin, Bad.Begin + 1}).Expression !=
        Object->Expression)
      return findMemberCause(*Object, A, Bad);
  }
  if (!A.Name.ends_with("]") || A.Source.IsEnclosing)
    return {};
  return countWithoutRows(Object, A, Bad.Begin);
}

Cause omptarget_asan::findOverlongSectionCause(const Mapping &M,
                                               Range HostObject,
                                               const ProgramState &State) {
  std::optional<TypedObject> Object = typeOf(M, State);
  std::optional<Section> Named =
      Object ? Object->sectionAt(M.OnDevice) : std::nullopt;
  if (!Named || !HostObject.contains(M.Host.Begin, Named->ElementSize))
    return {};
  Section OnHost = *Named;
  OnHost.Last = Named->indexOf(M.deviceAddressOf(HostObject.End)) - 1;
  return SectionOutsideHostObject{*Named, OnHost};
}

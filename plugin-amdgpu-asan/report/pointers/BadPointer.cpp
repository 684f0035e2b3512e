//===- BadPointer.cpp - A null, host or wild pointer ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BadPointer.h"
#include "report/Explanation.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace omptarget_asan;
using cause::BadPointer;

/// What host ASan's malloc and new put in their memory.
static constexpr uint64_t HeapFillPattern = 0xbebebebebebebebe;

static constexpr StringLiteral VTableRemedy =
    "an object that the host has built cannot make virtual calls on the "
    "device. Construct it in a target region, as with placement new, or name "
    "the function's class in the call.";

static constexpr StringLiteral NotOnHostEither =
    ", which points to nothing on the host either: it was never set, or has "
    "gone bad since";

static std::string describeTarget(const BadPointer &Why) {
  switch (Why.PointsTo) {
  case BadPointer::Null:
    return "a null pointer, or an offset from one";
  case BadPointer::HostData:
  case BadPointer::FreedHostData:
    return "a host address, which the device was never given";
  case BadPointer::HostVTable:
    return "in the host's " + (Why.Symbol.empty() ? "vtable" : Why.Symbol);
  default:
    return "not an address that the device was given";
  }
}

static std::string describeArgument(const KernelArgument &Argument,
                                    const BadPointer &Why) {
  std::string Name =
      Argument.Name.empty() ? "an argument" : ("'" + Argument.Name + "'").str();
  std::string Region =
      "the target region" + (Why.Region ? " at " + Why.Region.str() : "");
  if (!Argument.Value)
    return formatv("{0}, which was null when {1} began", Name, Region);
  if (Argument.Kind == KernelArgument::Literal)
    return formatv("{0}, which {1} takes as it is, without mapping", Name,
                   Region);
  if (Why.PointsTo == BadPointer::Nowhere)
    return Name + NotOnHostEither.str();
  return formatv("{0}, which had no device copy when {1} began", Name, Region);
}

static std::string nameOf(const StoredPointer &P) {
  if (P.Expression.empty() && P.Holder.Kind == MemoryObject::Explicit)
    return formatv("a pointer at byte {0} of the {1}", P.Offset,
                   nounFor(P.Holder));
  // The name of a struct's copy may be that of any one member.
  if (P.Expression.empty() && P.Source == StoredPointer::LeftOut)
    return "a member of the struct around the " + nounFor(P.Holder);
  if (P.Expression.empty())
    return "a pointer in the " + nounFor(P.Holder);

  std::string Name = "'" + P.Expression + "'";
  if (P.IsVTablePointer)
    Name = "the vtable pointer of " + Name;
  else if (!P.Container.empty())
    Name = "a pointer inside " + Name + " (" + P.Container + ")";
  if (!P.Lambda.empty())
    Name += " as captured by the lambda '" + P.Lambda + "'";
  if (P.NumAlike)
    Name += formatv(" (or the same pointer of {0} more {1})", P.NumAlike,
                    P.NumAlike == 1 ? "element" : "elements");
  return Name;
}

static std::string describeStored(const StoredPointer &P,
                                  const BadPointer &Why) {
  std::string Name = nameOf(P);
  if (P.Source == StoredPointer::LeftOut)
    return Name + ", which was left out of the map, so that it has no value on "
                  "the device";
  if (P.Source == StoredPointer::NotCopied)
    return formatv("{0}, which has no value on the device, since map type "
                   "'{1}' copies none",
                   Name, P.Holder.MapType.split(',').first);
  switch (Why.PointsTo) {
  case BadPointer::Null:
    if (P.HostValue.value_or(0))
      return Name + ", which is null on the device, though not on the host";
    if (P.Holder.MapType.empty() || !P.Holder.Created)
      return Name + ", which is null";
    return formatv("{0}, which is null in the {1}, mapped ({2}) at {3}", Name,
                   nounFor(P.Holder), P.Holder.MapType,
                   P.Holder.Created->Directive.str());
  case BadPointer::HostData:
    if (Why.Mapped || P.Holder.Kind == MemoryObject::Explicit)
      return Name + ", which holds the host's address";
    return Name + ", which holds the host's address, as no map clause names "
                  "what it points to";
  case BadPointer::Nowhere:
    if (P.Value == HeapFillPattern)
      return Name + ", which was never set: it holds the bytes with which ASan "
                    "fills new heap memory";
    if (P.Source == StoredPointer::Copied)
      return Name + NotOnHostEither.str();
    return Name + ", which holds " + hex(*P.Value);
  default:
    return Name;
  }
}

/// The item that maps what \p P points to.
static std::string itemFor(const StoredPointer &P) {
  if (P.IsReference || P.IsDescriptor)
    return P.Expression;
  std::string Pointer =
      P.Expression[0] == '*' ? "(" + P.Expression + ")" : P.Expression;
  return Pointer + (P.Expression == "this" ? "[0:1]" : "[0:count]");
}

/// The clause for \p P, whose target is on the device already, and its place.
/// OpenMP attaches only on a directive that makes the copy of one of the two.
static std::string clauseToAttach(const StoredPointer &P, const BadPointer &Why,
                                  StringRef MapType) {
  std::string Here = mapClause(MapType, itemFor(P)), Clause = Here;
  for (const MemoryObject *Copy : {&Why.Mapped->Copy, &P.Holder}) {
    if (!Copy->Created || !Copy->Created->Directive)
      continue;
    std::string Place = Copy->Created->Directive.str();
    if (Place == Why.Region.str())
      return Here;
    // It must be of a type that the directive takes.
    Clause = mapClause(Copy->MapType.split(',').first, itemFor(P)) +
             " to the directive at " + Place;
  }
  return Clause;
}

static std::string remedyFor(const StoredPointer &P, const BadPointer &Why,
                             StringRef MapType) {
  if (P.Holder.Kind == MemoryObject::Explicit &&
      Why.PointsTo == BadPointer::HostData)
    return "store a device address there, as omp_get_mapped_ptr or "
           "omp_target_alloc gives.";
  if (P.Expression.empty())
    return Why.PointsTo == BadPointer::HostData ||
                   P.Source == StoredPointer::LeftOut
               ? formatv("map what it points to, as in map({0}) for a member. "
                         "With -g, reports name the pointer.",
                         Why.Region.isFortran() ? "s%p" : "s.p[0:count]")
                     .str()
               : "";
  std::string Clause = mapClause(MapType, itemFor(P));
  bool IsMappedHere =
      Why.Mapped && Why.Mapped->Kind == OtherMapping::OnSameDevice;
  if (Why.PointsTo == BadPointer::Null && IsMappedHere && P.Container.empty())
    return "a clause sets the pointer only on the directive that makes the "
           "copy. Add " +
           clauseToAttach(P, Why, MapType) + ".";
  if (P.Source == StoredPointer::LeftOut ||
      P.Source == StoredPointer::NotCopied ||
      (Why.PointsTo == BadPointer::Null && P.HostValue.value_or(0)))
    return P.Container.empty() ? "map what it points to, as in " + Clause + "."
                               : "";
  if (Why.PointsTo == BadPointer::Nowhere && P.Source == StoredPointer::Copied)
    return "set '" + P.Expression +
           "' before it is mapped: to null, or to data that is mapped too.";
  if (Why.PointsTo == BadPointer::Null && P.IsDescriptor)
    return formatv(
        "allocate or associate '{0}' first, and then map it, as in {1}.",
        P.Expression, Clause);
  if (Why.PointsTo != BadPointer::HostData)
    return "";

  if (StringRef(P.Container).starts_with("std::vector<") ||
      StringRef(P.Container).starts_with("std::span<"))
    return formatv(
        "its elements are not mapped with it. Take a pointer, as in 'auto *p = "
        "{0}.data()', use that in the region, and add {1}.",
        P.Expression, mapClause(MapType, "p[0:" + P.Expression + ".size()]"));
  if (!P.Container.empty())
    return "what it points to is not mapped with it. Use a plain pointer to "
           "the data in the region, and map that.";
  std::string Other = Why.Mapped ? Why.Mapped->remedy() : "";
  if (!P.Lambda.empty() &&
      StringRef(P.Expression).find_first_of(".[") != StringRef::npos)
    return formatv(
        "of a lambda's captures, only plain pointers get device addresses. "
        "Capture one, as in "
        "'auto *p = {0}', and put 'target data {1}' around the region.",
        P.Expression, mapClause(MapType, "p[0:count]"));
  if (!P.Lambda.empty())
    return formatv(
        "{0}map {1} around the region, as in 'target data {2}'{3}.", Other,
        P.IsReference ? "it" : "what it points to", Clause,
        P.Expression == "this"
            ? ", or let the lambda capture copies of the members that it uses"
            : "");
  StringRef Lead = IsMappedHere
                       ? "a pointer is only changed to the device's address by "
                         "a clause that names it. Add"
                       : "map what it points to, as in";
  return formatv("{0}{1} {2}{3}.", Other, Lead,
                 IsMappedHere ? clauseToAttach(P, Why, MapType) : Clause,
                 P.Expression.find_first_of(P.IsDescriptor ? "(" : "[") !=
                         std::string::npos
                     ? ", for each element or with a mapper"
                     : "");
}

static std::string remedyFor(const KernelArgument &Argument,
                             const BadPointer &Why) {
  if (Argument.Name.empty() || !Argument.Value ||
      (Why.PointsTo != BadPointer::HostData &&
       Why.PointsTo != BadPointer::Unknown))
    return "";
  StringRef Name = Argument.Name.take_front(Argument.Name.rfind('['));
  bool IsMappedHere =
      Why.Mapped && Why.Mapped->Kind == OtherMapping::OnSameDevice;
  if (Argument.Kind == KernelArgument::Literal)
    return IsMappedHere ? formatv("take '{0}' out of its is_device_ptr or "
                                  "firstprivate clause, so "
                                  "that the region gets the device's address.",
                                  Name)
                              .str()
                        : "";
  if (Why.Region.isFortran())
    return formatv("{0}map it, on that region or around it, as in map({1}).",
                   Why.Mapped ? Why.Mapped->remedy() : "", Name);
  if (IsMappedHere)
    return formatv("a pointer only finds a section that it points into. Name "
                   "the section on the "
                   "region too, as in map({0}[first:count]).",
                   Name);
  return formatv("{0}map what it points to, on that region or around it, as in "
                 "map({1}[0:count]).",
                 Why.Mapped ? Why.Mapped->remedy() : "", Name);
}

void BadPointer::explain(Explanation &Out) const {
  const Access &What = Out.report().What;
  Out.note(hex(*What.Address) + " is " + describeTarget(*this));

  bool IsOnlyOne = Arguments.size() + Stored.size() == 1;
  StringRef Lead = IsTraced    ? "it comes from "
                   : IsOnlyOne ? "it probably comes from "
                               : "it may come from ";
  auto Advise = [&](const std::string &Remedy) {
    if (IsOnlyOne)
      Out.setHint(Remedy);
    else if (!Remedy.empty())
      Out.note("if so, " + Remedy);
  };
  for (const KernelArgument &Argument : Arguments) {
    Out.note(Lead + describeArgument(Argument, *this));
    Advise(remedyFor(Argument, *this));
  }
  for (const StoredPointer &P : Stored) {
    Out.note(Lead + describeStored(P, *this));
    if (IsOnlyOne && PointsTo != Null)
      Out.describeHistory(P.Holder);
    Advise(remedyFor(P, *this, mapTypeFor(What)));
  }
  if (Mapped)
    Mapped->describe(Out);

  if (PointsTo == HostVTable)
    Out.setHint(VTableRemedy);
  else if (PointsTo == FreedHostData)
    Out.setHint("the host has freed that memory, so there is nothing to map. "
                "Set the pointer anew.");
  else if (PointsTo == Foreign)
    Out.setHint("this memory was not allocated through OpenMP. If another "
                "library owns it, announce "
                "it with ompx_asan_register_memory, or set "
                "LIBOMPTARGET_ASAN=allow_unmapped=1.");
}

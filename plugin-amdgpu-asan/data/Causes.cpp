//===- Causes.cpp - The causes of bad reads, and their cures --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Causes.h"
#include "report/Explanation.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::data;

/// Such as "the 'exit data' at a.c:19:1".
static std::string phraseFor(const MapItem &Item) {
  static constexpr StringLiteral Nouns[] = {
      "a call of an OpenMP routine",  "the target region",
      "the data directive",           "the 'exit data'",
      "the end of the 'target data'", "the 'target update'"};
  return Nouns[size_t(Item.Kind)].str() +
         (Item.Directive ? " at " + Item.Directive.str() : "");
}

static std::string wholeOf(const MappedItem &Item) {
  return Item.Made.Name.empty() ? "..." : Item.Made.Name.str();
}

static std::string update(StringRef Direction, const MappedItem &Item) {
  return formatv("'target update {0}({1})'", Direction,
                 Item.Part.empty() ? "..." : Item.Part);
}

/// Asks for the clause that made \p Item to copy in both or one more direction.
static std::string remap(const MappedItem &Item, StringRef Direction) {
  StringRef Type = Item.Type == "alloc" ? Direction : "tofrom";
  return formatv("map it '{0}' in {1}: {2}", Type, phraseFor(Item.Made),
                 mapClause(Type, wholeOf(Item)));
}

static std::string describeSkip(const SkippedCopy &Copy) {
  return phraseFor(Copy.Item) + " copied nothing, because " +
         (Copy.RefCount == Mapping::InfiniteRefCount
              ? "the data is always present on the device"
              : formatv("the reference count was {0}", Copy.RefCount).str());
}

static std::string orAlways(const SkippedCopy &Copy, StringRef Direction,
                            const MappedItem &Item) {
  StringRef Type = Copy.Item.Clause.type();
  return formatv("{0}. Write {1} there, or add {2}", describeSkip(Copy),
                 mapClause("", "always, " + Type + ": " +
                                   (Copy.Item.Name.empty() ? wholeOf(Item)
                                                           : Copy.Item.Name)),
                 update(Direction, Item));
}

/// What brings the device's values of \p Item to the host in time.
static std::string cureForHost(const MappedItem &Item) {
  if (Item.Skipped)
    return orAlways(*Item.Skipped, "from", Item) + " before the read";
  if (!Item.Removed)
    return "add " + update("from", Item) + " before the read";
  if (Item.Removed->Kind == DirectiveKind::ExitData)
    return formatv("{0} removed it without copying this back. Write {1} there",
                   phraseFor(*Item.Removed), mapClause("from", wholeOf(Item)));
  if (Item.Type == "to" || Item.Type == "alloc")
    return "nothing copied it back, so " + remap(Item, "from");
  return "add " + update("from", Item) + " before it is removed";
}

static std::string cureForDevice(const MappedItem &Item) {
  return (Item.Skipped ? orAlways(*Item.Skipped, "to", Item)
                       : "add " + update("to", Item)) +
         " after the host's write";
}

static std::string cureOf(const StaleCopy &Bug, int Reader) {
  const MappedItem &Source = Bug.Earlier ? *Bug.Earlier : Bug.Item;
  if (!Bug.Carrier && Bug.Span)
    return cureForDevice(Bug.Item);
  if (!Bug.Carrier && Bug.IsReadOnHost)
    return cureForHost(Bug.Item);
  if (!Bug.Carrier)
    return formatv("add {0} device({1}), and then {2} device({3})",
                   update("from", Bug.Item), Bug.WriterDevice,
                   update("to", Bug.Item), Reader);

  std::string Copy = phraseFor(Bug.Carrier->Item);
  if (Bug.Span)
    return formatv("{0} copied the device's old value{1}. Add {2} after the "
                   "host's write, or do not copy that part",
                   Copy, Bug.IsReadOnHost ? " over it" : "",
                   update("to", Source));
  if (Source.Removed)
    return formatv("{0} copied the host's old value, which was never "
                   "refreshed: {1}",
                   Copy, cureForHost(Source));
  return formatv(
      "{0} copied the host's old value over it. Add {1} before that, "
      "or do not copy that part",
      Copy, update("from", Source));
}

static void note(Explanation &Out, const Twine &Verb, const PastDirective &D) {
  if (D.Where)
    Out.note(Verb, *D.Where);
  else
    Out.note(Verb + " by " + phraseFor(D.Item));
}

void StaleCopy::explain(Explanation &Out) const {
  std::string Part = Item.Part.empty() ? "it" : "'" + Item.Part + "'";
  if (Span) {
    const auto &[After, Before] = *Span;
    Out.note(formatv("the host wrote {0} {1}before {2}{3}", Part,
                     After.Serial ? "after " + phraseFor(After) + " and " : "",
                     Before.Serial ? phraseFor(Before) : "the first directive",
                     HostWrite.empty() ? "" : ", here:"),
             HostWrite);
  }
  for (const PastDirective &Writer : reverse(Writers))
    note(Out,
         formatv("{0}device {1} wrote {2}{3} in {4}",
                 &Writer == &Writers.back() ? "" : "or ", WriterDevice, Part,
                 Writers.size() > 1 ? ", perhaps" : "",
                 Writer.Item.Kind == DirectiveKind::Target
                     ? "the target region"
                     : "unchecked code that was called"),
         Writer);
  if (Carrier)
    note(Out, "the old value was then copied", *Carrier);
  if (Item.HasMore)
    Out.note("other parts of '" + wholeOf(Item) + "' are stale too");
  Out.setHint(cureOf(*this, Out.report().Device) +
              ". If the two copies differ on purpose, suppress this report; "
              "such a program breaks on an APU, where they are one.");
}

void UnwrittenMapping::explain(Explanation &Out) const {
  std::string Part = Item.Part.empty() ? "it" : "'" + Item.Part + "'";
  if (Item.Skipped)
    return Out.setHint(orAlways(*Item.Skipped, "to", Item) + ".");
  if (Item.Type == "alloc" || Item.Type == "from")
    return Out.setHint(formatv(
        "nothing has written {0} on the device, and '{1}' copies nothing "
        "there. "
        "If the host has its value, {2}, or add {3}; else write it first.",
        Part, Item.Type, remap(Item, "to"), update("to", Item)));
  Out.setHint(formatv("nothing has written {0} on the device, or it is a copy "
                      "of what nothing has. Write it first, or add {1}.",
                      Part, update("to", Item)));
}

void CopiedBackUnwritten::explain(Explanation &Out) const {
  if (HasMoved)
    Out.note("it is the host's copy of bytes that nothing has written");
  if (Carrier)
    note(Out, "they were copied from the device", *Carrier);
  if (!Item)
    return Out.setHint("write them on the device before they are copied.");
  std::string Part = Item->Part.empty() ? "this" : "'" + Item->Part + "'";
  std::string Lead = formatv(
      "nothing wrote {0} on the device, and {1} copied it over the host's "
      "value. Write it there",
      Part, Carrier ? phraseFor(Carrier->Item) : "a copy");
  if (Item->Type == "alloc" || Item->Type == "from")
    Lead += ", or " + remap(*Item, "to");
  Out.setHint(Lead + ", or do not copy it back.");
}

void UnwrittenObject::explain(Explanation &Out) const {
  const std::optional<MemoryObject> &Object =
      Variable ? Variable : Out.report().Object;
  if (Variable)
    Out.note("it is the " + nounFor(*Variable));
  if (!Object)
    return;
  switch (Object->Kind) {
  case MemoryObject::Private:
  case MemoryObject::TeamShared:
    return Out.setHint(
        formatv("nothing has written it. Initialize it; if a 'private' clause "
                "lists it, "
                "{0} gives each copy the original's value.",
                Object->Name.empty()
                    ? "'firstprivate'"
                    : formatv("'firstprivate({0})'", Object->Name).str()));
  case MemoryObject::Explicit:
    return Out.setHint(Object->Name +
                       " does not initialize memory. Write it in a target "
                       "region, or with omp_target_memcpy.");
  case MemoryObject::DeviceMalloc:
    return Out.setHint("malloc does not initialize memory. Write it first.");
  default:
    return Out.setHint(
        "nothing has written it, or it is a copy of what nothing "
        "has.");
  }
}

//===- MappingConflicts.cpp - Items that libomptarget refuses -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MappingConflicts.h"
#include "mapping/MappingTable.h"
#include "report/Explanation.h"
#include "report/Naming.h"
#include "report/Objects.h"
#include "report/OtherMapping.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace omptarget_asan;

namespace {

struct PartlyPresent {
  struct Overlap {
    Range Host;
    MemoryObject Copy;
  };

  StringRef Item;
  std::vector<Overlap> Overlaps;
  /// The item that covers all of them, in the words of the first's directive.
  /// Empty without type information.
  std::string Whole;

  void explain(Explanation &Out) const;
};

struct NotPresent {
  StringRef Item;
  bool IsFortran;
  std::optional<OtherMapping> Mapped;

  void explain(Explanation &Out) const;
};

} // namespace

static std::string quote(StringRef Item) {
  return Item.empty() ? "the item" : ("'" + Item + "'").str();
}

void PartlyPresent::explain(Explanation &Out) const {
  Range Host = Out.report().What.bytes();
  for (const Overlap &Each : Overlaps) {
    std::string Excess;
    if (Host.Begin < Each.Host.Begin)
      Excess = formatv("begins {0} bytes before", Each.Host.Begin - Host.Begin);
    if (Host.End > Each.Host.End)
      Excess +=
          formatv("{0}ends {1} bytes after", Excess.empty() ? "" : " and ",
                  Host.End - Each.Host.End);
    Out.note(formatv("{0} {1} the {2}-byte {3}", quote(Item), Excess,
                     Each.Host.size(), nounFor(Each.Copy)));
    Out.describeHistory(Each.Copy);
  }
  std::string Example =
      Whole.empty() ? ""
                    : ", as in " + mapClause(Overlaps[0].Copy.MapType, Whole);
  Out.setHint(
      "a mapping cannot grow or be joined with another. Map all of the data "
      "the first time" +
      Example +
      ", or keep this item inside what is mapped, or unmap that first.");
}

void NotPresent::explain(Explanation &Out) const {
  Out.note(formatv("{0} has the 'present' modifier, but no copy on device {1}",
                   quote(Item), Out.report().Device));
  if (Mapped)
    Mapped->describe(Out);
  // An empty section only looks its pointer up, and would map nothing.
  std::string Example = Item.empty() ? "..." : Item.str();
  if (Out.report().What.Size == 0U && !IsFortran)
    Example = (Item.take_front(Item.rfind('[')) + "[0:count]").str();
  Out.setHint(formatv("{0}map it first, as with 'target enter data {1}'.",
                      Mapped ? Mapped->remedy() : "",
                      mapClause("to", Example)));
}

Report omptarget_asan::diagnoseMappingConflict(const MapItem &Item, Range Host,
                                               const Device &D,
                                               const ProgramState &State) {
  constexpr size_t MaxOverlaps = 4;
  Report R;
  R.Kind = BugKind::MappingConflict;
  R.What = {Access::Map, Host.Begin, Host.size(), Access::HostSide};
  SmallVector<const Mapping *, 2> Mappings =
      State.Mappings.overlapping(Host, &D);
  if (Mappings.empty()) {
    R.Why = NotPresent{Item.Name, Item.Directive.isFortran(),
                       OtherMapping::find(Host.Begin, D, State)};
    return R;
  }

  PartlyPresent Why = {Item.Name, {}, ""};
  for (const Mapping *M : ArrayRef(Mappings).take_front(MaxOverlaps))
    Why.Overlaps.push_back({M->Host, describe(*M, State)});
  const Mapping &First = *Mappings.front();
  Range Whole = hullOf(Host, {First.Host.Begin, Mappings.back()->Host.End});
  Whole = {First.deviceAddressOf(Whole.Begin),
           First.deviceAddressOf(Whole.End)};
  if (std::optional<TypedObject> Object = typeOf(First, State);
      Object && Object->mayHold(Whole))
    Why.Whole = Object->itemAt(Whole);
  R.Why = std::move(Why);
  return R;
}

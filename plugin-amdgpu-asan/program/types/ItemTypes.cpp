//===- ItemTypes.cpp - The type of a list item ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Clang gives libomptarget each item as text, with the line that declares its
// variable or its last member. That line tells the variable from its namesakes.
//
//===----------------------------------------------------------------------===//

#include "ItemTypes.h"
#include "program/types/DebugInfo.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace omptarget_asan;

namespace {

/// A variable and the operators that are applied to it, in their order.
struct AccessPath {
  struct Step {
    enum { Member, Subscript, Dereference } Kind;
    StringRef Text;
  };

  StringRef Variable;
  SmallVector<Step> Steps;

  static std::optional<AccessPath> parse(StringRef Text);

private:
  bool consumeExpression(StringRef &Text);
};

struct Match {
  TypedObject Object;
  bool HasLine;
};

} // namespace

static StringRef consumeName(StringRef &Text) {
  StringRef Name = Text.take_while([](char C) {
    return isAlnum(C) || !isASCII(C) || StringRef("_$:").contains(C);
  });
  Text = Text.drop_front(Name.size());
  return Name;
}

static StringRef unqualified(StringRef Name) {
  return Name.substr(Name.rfind(':') + 1);
}

/// Consumes what follows a "[" or a "(", up to and with its counterpart.
static std::optional<StringRef> consumeSubscript(StringRef &Text) {
  int Depth = 1;
  for (auto [Index, C] : enumerate(Text)) {
    Depth += StringRef("[(").contains(C) - StringRef("])").contains(C);
    if (Depth)
      continue;
    StringRef Subscript = Text.take_front(Index);
    Text = Text.drop_front(Index + 1);
    return Subscript;
  }
  return std::nullopt;
}

bool AccessPath::consumeExpression(StringRef &Text) {
  if (Text.consume_front("*")) {
    bool IsValid = consumeExpression(Text);
    Steps.push_back({Step::Dereference, "0"});
    return IsValid;
  }
  if (!Text.consume_front("("))
    Variable = consumeName(Text);
  else if (!consumeExpression(Text) || !Text.consume_front(")"))
    return false;

  while (true) {
    if (Text.consume_front("[") || Text.consume_front("(")) {
      std::optional<StringRef> Subscript = consumeSubscript(Text);
      if (!Subscript)
        return false;
      Steps.push_back({Step::Subscript, *Subscript});
      continue;
    }
    if (Text.consume_front("->"))
      Steps.push_back({Step::Dereference, "0"});
    else if (!Text.consume_front(".") && !Text.consume_front("%"))
      return !Variable.empty();
    // Clang prints no name for an anonymous member.
    if (StringRef Name = consumeName(Text); !Name.empty())
      Steps.push_back({Step::Member, unqualified(Name)});
  }
}

std::optional<AccessPath> AccessPath::parse(StringRef Text) {
  AccessPath Path;
  if (!Path.consumeExpression(Text) || !Text.empty())
    return std::nullopt;
  return Path;
}

/// Flang's base of an item is the data of its last descriptor, or else the
/// variable. An enclosing item is the variable itself, even a descriptor.
static std::optional<TypedObject> followInFortran(const AccessPath &Path,
                                                  const ListItem &Item,
                                                  TypedObject Current) {
  TypedObject Base = Current;
  if (Item.IsEnclosing)
    return Base;
  auto FollowDescriptor = [&] {
    if (Current.isPointer())
      Base = Current = Current.dereference(0);
  };
  FollowDescriptor();
  for (const AccessPath::Step &Step : Path.Steps) {
    if (Step.Kind == AccessPath::Step::Subscript) {
      Current = Current.element(Step.Text.str(), 0);
      continue;
    }
    std::vector<DataType::Member> Members = Current.Type.members();
    auto M = find_if(Members, [&](const DataType::Member &Each) {
      return Each.Name == Step.Text;
    });
    if (M == Members.end())
      return std::nullopt;
    Current = Current.member(*M);
    FollowDescriptor();
  }
  return Base;
}

/// Applies \p Path to \p Variable. Clang's base of an item is where the last
/// pointer on that way points, or else the variable.
static std::optional<Match> follow(const AccessPath &Path, const ListItem &Item,
                                   DWARFDie Variable, DebugInfo &Module) {
  TypedObject Current = {Path.Variable.str(), DataType(Module, Variable)};
  bool HasLine = !Item.Line || Variable.getDeclLine() == Item.Line;
  if (Current.Type.isFortran()) {
    std::optional<TypedObject> Base = followInFortran(Path, Item, Current);
    return Base ? std::optional<Match>({*Base, HasLine}) : std::nullopt;
  }
  if (Current.Type.category() == DataType::Reference)
    Current = Current.dereference(0);
  Match Result = {Current, HasLine};

  for (const AccessPath::Step &Step : Path.Steps) {
    bool IsIndirect = false;
    TypedObject Target;
    if (Step.Kind == AccessPath::Step::Member) {
      std::vector<DataType::Member> Members = Current.Type.members();
      auto M = find_if(reverse(Members), [&](const DataType::Member &Each) {
        return Each.Name == Step.Text;
      });
      if (M == Members.rend())
        return std::nullopt;
      Result.HasLine |= M->Line == Item.Line;
      Current = Current.member(*M);
      IsIndirect = Current.Type.category() == DataType::Reference;
      if (IsIndirect)
        Current = Target = Current.dereference(0);
    } else {
      IsIndirect = Current.Type.category() == DataType::Pointer;
      if (!IsIndirect && Current.Type.category() != DataType::Array)
        return std::nullopt;
      if (IsIndirect) {
        Current = Current.dereference(0);
        Current.IsSingle = Step.Kind == AccessPath::Step::Dereference;
        Target = Current;
      }
      Current = Current.element(Step.Text.str(), 0);
    }
    // The members of a pointer variable's target make one enclosing item.
    if (IsIndirect && (!Item.IsEnclosing || &Step == Path.Steps.begin()))
      Result.Object = Target;
  }
  return Result;
}

/// The instances of a template declare their variables on one line, and may
/// give them different types.
static std::optional<TypedObject> findUnanimous(const AccessPath &Path,
                                                const ListItem &Item,
                                                ArrayRef<DWARFDie> Variables,
                                                DebugInfo &Module) {
  std::optional<TypedObject> Found;
  for (DWARFDie Variable : Variables) {
    std::optional<Match> M = follow(Path, Item, Variable, Module);
    if (!M || !M->HasLine)
      continue;
    if (Found && !Found->Type.isSameAs(M->Object.Type))
      return std::nullopt;
    Found = M->Object;
  }
  return Found;
}

static std::optional<TypedObject> placeAt(std::optional<TypedObject> Object,
                                          uint64_t Base) {
  if (Object)
    Object->Address = Base;
  return Object;
}

std::optional<TypedObject> omptarget_asan::findTypeOf(const ListItem &Item,
                                                      uint64_t Base,
                                                      DebugInfo &Module,
                                                      uint64_t PC) {
  std::optional<AccessPath> Path = AccessPath::parse(Item.Expression);
  if (!Path)
    return std::nullopt;
  StringRef Name = unqualified(Path->Variable);
  for (DWARFDie Variable : Module.findInScope(PC, Name))
    if (std::optional<Match> M = follow(*Path, Item, Variable, Module);
        M && (M->HasLine || Name == "this" ||
              Variable.getTag() == dwarf::DW_TAG_member))
      return placeAt(M->Object, Base);
  // A global, or a variable of the function that created the current task.
  return placeAt(
      findUnanimous(*Path, Item, Module.findInUnit(PC, Name), Module), Base);
}

std::optional<TypedObject> omptarget_asan::findTypeOf(const ListItem &Variable,
                                                      abi::Range Addresses,
                                                      DebugInfo &Module,
                                                      StringRef File) {
  AccessPath Path;
  Path.Variable = Variable.Expression;
  DebugInfo::Entries Namesakes =
      Module.findInUnits(File, unqualified(Path.Variable));
  erase_if(Namesakes, [&](DWARFDie Each) {
    DataType Type(Module, Each);
    return Type.size() ? Type.size() != Addresses.size() : !Type.shape();
  });
  // It is the variable itself that lies there, even if that is a descriptor.
  ListItem Itself = {Variable.Expression, Variable.Line, /*IsEnclosing=*/true};
  // A region's own copy of a variable may have the line of its first use.
  std::optional<TypedObject> Found =
      findUnanimous(Path, Itself, Namesakes, Module);
  Itself.Line = 0;
  if (!Found)
    Found = findUnanimous(Path, Itself, Namesakes, Module);
  // An automatic array.
  if (Found)
    Found->Shape = Found->Type.shape();
  if (Found && Found->Shape)
    Found->Shape->complete(Addresses.size());
  return placeAt(Found, Addresses.Begin);
}

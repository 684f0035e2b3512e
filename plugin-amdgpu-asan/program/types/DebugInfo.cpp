//===- DebugInfo.cpp - The DWARF of a host module -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DebugInfo.h"
#include "llvm/DebugInfo/DWARF/DWARFCompileUnit.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::dwarf;
using namespace omptarget_asan;

DebugInfo::DebugInfo(object::OwningBinary<object::ObjectFile> Opened)
    : File(std::move(Opened)),
      Context(DWARFContext::create(
          *File.getBinary(), DWARFContext::ProcessDebugRelocations::Ignore,
          nullptr, "", consumeError, consumeError)) {}

DebugInfo::~DebugInfo() = default;

std::unique_ptr<DebugInfo> DebugInfo::open(StringRef Path) {
  auto File = expectedToOptional(object::ObjectFile::createObjectFile(Path));
  return std::unique_ptr<DebugInfo>(File ? new DebugInfo(std::move(*File))
                                         : nullptr);
}

DWARFDie omptarget_asan::underlyingTypeOf(DWARFDie Entity) {
  // An inlined variable or a definition leaves its type to another entry.
  while (Entity && !Entity.find(DW_AT_type)) {
    std::optional<DWARFFormValue> Origin =
        Entity.find({DW_AT_abstract_origin, DW_AT_specification});
    Entity =
        Origin ? Entity.getAttributeValueAsReferencedDie(*Origin) : DWARFDie();
  }
  if (!Entity)
    return {};
  DWARFDie Type = Entity.getAttributeValueAsReferencedDie(DW_AT_type)
                      .resolveTypeUnitReference();
  bool IsAlias =
      is_contained({DW_TAG_typedef, DW_TAG_const_type, DW_TAG_volatile_type,
                    DW_TAG_restrict_type, DW_TAG_atomic_type},
                   Type.getTag());
  return IsAlias ? underlyingTypeOf(Type) : Type;
}

std::string omptarget_asan::qualifiedNameOf(DWARFDie Type) {
  std::string Name;
  raw_string_ostream OS(Name);
  dumpTypeQualifiedName(Type, OS);
  return Name;
}

bool omptarget_asan::isClosureType(DWARFDie Type) {
  return Type && Type.getTag() == DW_TAG_class_type && !Type.getShortName() &&
         is_contained({DW_TAG_subprogram, DW_TAG_lexical_block},
                      Type.getParent().getTag());
}

static bool isVariable(DWARFDie Entry) {
  return Entry.getTag() == DW_TAG_variable ||
         Entry.getTag() == DW_TAG_formal_parameter;
}

static DWARFDie findChild(DWARFDie Scope, StringRef Name) {
  for (DWARFDie Child : Scope.children())
    if ((isVariable(Child) || Child.getTag() == DW_TAG_member) &&
        StringRef(Child.getShortName()) == Name)
      return Child;
  // An inlined function may lack the variables that were optimized away.
  DWARFDie Origin =
      Scope.getAttributeValueAsReferencedDie(DW_AT_abstract_origin);
  return Origin ? findChild(Origin, Name) : DWARFDie();
}

/// With split DWARF, the entries are in another file than \p Unit.
static DWARFUnit &contentsOf(DWARFUnit &Unit) {
  DWARFDie Root = Unit.getNonSkeletonUnitDIE(/*ExtractUnitDIEOnly=*/false);
  return Root ? *Root.getDwarfUnit() : Unit;
}

DebugInfo::Entries DebugInfo::findInScope(uint64_t Address, StringRef Name) {
  DWARFUnit *Unit = Context->getCompileUnitForCodeAddress(Address);
  DWARFDie Function =
      Unit ? contentsOf(*Unit).getSubroutineForAddress(Address) : DWARFDie();
  Entries Found;
  for (DWARFDie Scope = Function; Scope;) {
    if (DWARFDie Variable = findChild(Scope, Name))
      Found.insert(Found.begin(), Variable);
    auto Inner = find_if(Scope.children(), [&](DWARFDie Child) {
      return Child.getTag() == DW_TAG_lexical_block &&
             Child.addressRangeContainsAddress(Address);
    });
    Scope = Inner == Scope.end() ? DWARFDie() : *Inner;
  }
  if (DWARFDie This = Function ? findChild(Function, "this") : DWARFDie())
    if (DWARFDie Class = underlyingTypeOf(underlyingTypeOf(This));
        isClosureType(Class))
      if (DWARFDie Capture = findChild(Class, Name))
        Found.insert(Found.begin(), Capture);
  return Found;
}

const StringMap<DebugInfo::Entries> &DebugInfo::variablesOf(DWARFUnit &Unit) {
  auto [It, IsNew] = Variables.try_emplace(&Unit);
  if (IsNew) {
    DWARFUnit &Contents = contentsOf(Unit);
    for (const DWARFDebugInfoEntry &Each : Contents.dies())
      if (DWARFDie Entry(&Contents, &Each); isVariable(Entry))
        if (std::optional<DWARFFormValue> Name = Entry.find(DW_AT_name))
          It->second[toStringRef(Name)].push_back(Entry);
  }
  return It->second;
}

DebugInfo::Entries DebugInfo::findInUnit(uint64_t Address, StringRef Name) {
  DWARFUnit *Unit = Context->getCompileUnitForCodeAddress(Address);
  return Unit ? variablesOf(*Unit).lookup(Name) : Entries();
}

DebugInfo::Entries DebugInfo::findInUnits(StringRef File, StringRef Name) {
  Entries Found;
  for (const std::unique_ptr<DWARFUnit> &Unit : Context->compile_units())
    if (sys::path::filename(
            StringRef(Unit->getNonSkeletonUnitDIE().getShortName())) ==
        sys::path::filename(File))
      append_range(Found, variablesOf(*Unit).lookup(Name));
  return Found;
}

StringRef DebugInfo::mainProgram() {
  for (const std::unique_ptr<DWARFUnit> &Unit : Context->compile_units())
    for (DWARFDie Entry : contentsOf(*Unit).getUnitDIE(false).children())
      if (Entry.findRecursively(DW_AT_main_subprogram))
        return Entry.getShortName();
  return "";
}

DWARFDie DebugInfo::definitionOf(DWARFDie Declaration) {
  std::string Name = qualifiedNameOf(Declaration);
  auto [It, IsNew] = Definitions.try_emplace(Name, Declaration);
  if (!IsNew)
    return It->second;
  StringRef ShortName = Declaration.getShortName();
  for (const std::unique_ptr<DWARFUnit> &Unit : Context->compile_units()) {
    DWARFUnit &Contents = contentsOf(*Unit);
    for (const DWARFDebugInfoEntry &Each : Contents.dies())
      if (DWARFDie Entry(&Contents, &Each);
          Entry.getTag() == Declaration.getTag() &&
          !Entry.find(DW_AT_declaration) &&
          StringRef(Entry.getShortName()) == ShortName &&
          qualifiedNameOf(Entry) == Name)
        return It->second = Entry;
  }
  return Declaration;
}

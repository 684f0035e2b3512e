//===- DataType.cpp - A C or C++ type -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DataType.h"
#include "program/types/DebugInfo.h"
#include "llvm/DebugInfo/DWARF/DWARFFormValue.h"
#include "llvm/DebugInfo/DWARF/DWARFUnit.h"

using namespace llvm;
using namespace llvm::dwarf;
using namespace omptarget_asan;

DataType::DataType(DebugInfo &Module, DWARFDie Entity)
    : Module(&Module), Entry(underlyingTypeOf(Entity)) {}

static bool isFromStandardLibrary(DWARFDie Type) {
  DWARFDie Outermost = Type;
  while (Outermost.getParent().getParent())
    Outermost = Outermost.getParent();
  return Outermost.getTag() == DW_TAG_namespace &&
         StringRef(Outermost.getShortName()) == "std";
}

DataType::Category DataType::category() const {
  switch (Entry ? Entry.getTag() : DW_TAG_null) {
  // A scalar pointer or allocatable stands for its target.
  case DW_TAG_pointer_type:
    return isFortran() ? Reference : Pointer;
  case DW_TAG_reference_type:
  case DW_TAG_rvalue_reference_type:
    return Reference;
  case DW_TAG_array_type:
    return Entry.find(DW_AT_data_location) ? Pointer : Array;
  case DW_TAG_structure_type:
  case DW_TAG_class_type:
    return isFromStandardLibrary(Entry) ? Opaque : Record;
  case DW_TAG_union_type:
  case DW_TAG_null:
    return Opaque;
  default:
    return Scalar;
  }
}

std::string DataType::name() const { return qualifiedNameOf(Entry); }

bool DataType::isSameAs(const DataType &Other) const {
  if (category() == Array || category() == Pointer)
    return category() == Other.category() && size() == Other.size() &&
           element().isSameAs(Other.element());
  // A unit has each type once. Names would not tell its lambdas apart.
  if (!Entry || !Other.Entry ||
      Entry.getDwarfUnit() == Other.Entry.getDwarfUnit())
    return Entry == Other.Entry;
  return name() == Other.name();
}

bool DataType::isFortran() const {
  return Entry &&
         dwarf::isFortran(SourceLanguage(toUnsigned(
             Entry.getDwarfUnit()->getUnitDIE().find(DW_AT_language), 0)));
}

bool DataType::isClosure() const { return isClosureType(Entry); }

DWARFDie DataType::definition() const {
  return Entry.find(DW_AT_declaration) && !isFromStandardLibrary(Entry)
             ? Module->definitionOf(Entry)
             : Entry;
}

SmallVector<DWARFDie> DataType::dimensions() const {
  return to_vector(drop_begin(Entry.children(), NumIndexed));
}

std::optional<uint64_t> DataType::count() const {
  uint64_t Count = 1;
  SmallVector<DWARFDie> All = dimensions();
  for (DWARFDie Dimension :
       ArrayRef(All).take_front(isFortran() ? SIZE_MAX : 1)) {
    // A variable length is a reference to the variable that holds it.
    std::optional<uint64_t> Extent = toUnsigned(Dimension.find(DW_AT_count));
    if (!Extent)
      return std::nullopt;
    Count *= *Extent;
  }
  return Count;
}

std::optional<fortran::ArrayShape> DataType::shape() const {
  if (!isFortran() || category() != Array)
    return std::nullopt;
  SmallVector<abi::Descriptor::Dimension> Bounds;
  int64_t Stride = element().size().value_or(0);
  for (DWARFDie Dimension : dimensions()) {
    std::optional<DWARFFormValue> Lower = Dimension.find(DW_AT_lower_bound);
    if (Lower && !toSigned(Lower))
      return std::nullopt;
    int64_t Extent =
        toUnsigned(Dimension.find(DW_AT_count), abi::Descriptor::UnknownExtent);
    Bounds.push_back({toSigned(Lower, 1), Extent, Stride});
    Stride *= Extent;
  }
  return fortran::ArrayShape::get(Bounds);
}

std::optional<uint64_t> DataType::size() const {
  if (category() == Pointer && isFortran())
    return sizeof(abi::Descriptor) +
           dimensions().size() * sizeof(abi::Descriptor::Dimension);
  if (category() != Array)
    return Entry ? definition().getTypeSize(sizeof(void *)) : std::nullopt;
  std::optional<uint64_t> Count = count(), Each = element().size();
  return Count && Each ? std::optional(*Count * *Each) : std::nullopt;
}

DataType DataType::element() const {
  if (category() != Array || dimensions().size() == 1 || isFortran())
    return {*Module, Entry};
  DataType Row = *this;
  ++Row.NumIndexed;
  return Row;
}

std::vector<DataType::Member> DataType::members() const {
  std::vector<Member> Members;
  if (!Entry)
    return Members;
  for (DWARFDie Child : definition().children()) {
    if ((Child.getTag() != DW_TAG_member &&
         Child.getTag() != DW_TAG_inheritance) ||
        Child.find(DW_AT_declaration))
      continue;
    std::optional<uint64_t> Offset =
        toUnsigned(Child.find(DW_AT_data_member_location));
    if (auto Bits = toUnsigned(Child.find(DW_AT_data_bit_offset)))
      Offset = *Bits / 8;
    // The place of a virtual base is only known at run time.
    if (!Offset)
      continue;
    DataType Type(*Module, Child);
    if (const char *Name = Child.getShortName()) {
      Members.push_back({Name, Type, *Offset, unsigned(Child.getDeclLine())});
      continue;
    }
    for (Member &Inner : Type.members()) {
      Inner.Offset += *Offset;
      Members.push_back(Inner);
    }
  }
  return Members;
}

bool DataType::mayHoldPointers() const {
  switch (category()) {
  case Scalar:
    return false;
  case Array:
    return element().mayHoldPointers();
  case Pointer:
  case Reference:
    return true;
  default:
    return !size() || any_of(members(), [](const Member &M) {
      return M.Type.mayHoldPointers();
    });
  }
}

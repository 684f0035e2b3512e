//===- TypedObject.cpp - Names the parts of an object ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TypedObject.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace omptarget_asan;
using abi::Range;

int64_t TypedObject::Section::indexOf(uint64_t Address) const {
  return divideFloorSigned(int64_t(Address - Origin), int64_t(ElementSize));
}

/// \p Expression as the operand of a postfix operator.
static std::string operand(const std::string &Expression) {
  return StringRef(Expression).starts_with("*") ? "(" + Expression + ")"
                                                : Expression;
}

std::string TypedObject::Section::str() const {
  if (Shape)
    return Array + Shape->section(First * ElementSize, Last * ElementSize);
  return formatv("{0}[{1}:{2}]", operand(Array), First, Last - First + 1);
}

std::string TypedObject::Section::element(int64_t Index) const {
  return Shape ? Array + Shape->element(Index * ElementSize)
               : formatv("{0}[{1}]", operand(Array), Index).str();
}

TypedObject TypedObject::dereference(uint64_t Target) const {
  if (Type.category() == DataType::Reference)
    return {Expression, Type.element(), Target};
  return {Expression, Type, Target, /*IsPointee=*/true};
}

TypedObject TypedObject::element(const std::string &Subscripts,
                                 uint64_t At) const {
  if (Type.isFortran())
    return {Expression + "(" + Subscripts + ")", Type.element(), At};
  bool IsArrow = IsSingle && Subscripts == "0" &&
                 Type.element().category() != DataType::Array;
  return {IsArrow ? "*" + Expression
                  : operand(Expression) + "[" + Subscripts + "]",
          Type.element(),
          At,
          false,
          false,
          Lambda};
}

TypedObject TypedObject::member(const DataType::Member &M) const {
  TypedObject Result = {Expression, M.Type, Address + M.Offset,
                        false,      false,  Lambda};
  if (M.isVTablePointer()) {
    Result.IsVTablePointer = true;
  } else if (Type.isClosure()) {
    Result.Expression = M.Name == "__this" ? "this" : M.Name;
    Result.Lambda = Expression;
  } else if (StringRef Pointer = Expression; Pointer.consume_front("*")) {
    Result.Expression = operand(Pointer.str()) + "->" + M.Name.str();
  } else {
    Result.Expression += (Type.isFortran() ? "%" : ".") + M.Name.str();
  }
  return Result;
}

bool TypedObject::isSequence() const {
  return IsPointee || Type.category() == DataType::Array;
}

bool TypedObject::isPointer() const {
  return !IsPointee && (Type.category() == DataType::Pointer ||
                        Type.category() == DataType::Reference);
}

bool TypedObject::mayHold(Range Bytes) const {
  std::optional<uint64_t> Size = IsPointee ? std::nullopt : Type.size();
  return !Size ||
         Range{Address, Address + *Size}.contains(Bytes.Begin, Bytes.size());
}

bool TypedObject::mayHoldPointers() const {
  return (IsPointee ? Type.element() : Type).mayHoldPointers();
}

std::optional<TypedObject::Section> TypedObject::elementsAt(Range Bytes) const {
  std::optional<uint64_t> Size =
      isSequence() ? Type.element().size() : std::nullopt;
  if (!Size || !*Size)
    return std::nullopt;
  Section S = {Expression, *Size, 0, 0, IsPointee ? std::nullopt : Type.count(),
               Address};
  if (Type.isFortran()) {
    S.Shape = Shape ? Shape : Type.shape();
    if (!S.Shape)
      return std::nullopt;
    if (std::optional<int64_t> Last = S.Shape->lastOffset())
      S.Count = *Last / *Size + 1;
  }
  S.First = S.indexOf(Bytes.Begin);
  S.Last = S.indexOf(Bytes.End - 1);
  return S;
}

std::optional<TypedObject> TypedObject::childAt(Range Bytes) const {
  if (isSequence()) {
    std::optional<Section> S = elementsAt(Bytes);
    if (!S || S->First != S->Last)
      return std::nullopt;
    TypedObject Element =
        element(std::to_string(S->First), Address + S->First * S->ElementSize);
    if (S->Shape)
      Element.Expression = S->element(S->First);
    return Element;
  }
  if (Type.category() != DataType::Record || Bytes.Begin < Address)
    return std::nullopt;
  // A member without a size, such as a flexible array, ends at the next one.
  std::vector<DataType::Member> Members = Type.members();
  for (auto [Index, M] : enumerate(Members)) {
    if (Address + M.Offset > Bytes.Begin)
      continue;
    uint64_t End = Index + 1 < Members.size()
                       ? Address + Members[Index + 1].Offset
                       : UINT64_MAX;
    if (std::optional<uint64_t> Size = M.Type.size(); Size && *Size)
      End = Address + M.Offset + *Size;
    if (Bytes.End <= End)
      return member(M);
  }
  return std::nullopt;
}

TypedObject TypedObject::partAt(Range Bytes) const {
  std::optional<TypedObject> Child = childAt(Bytes);
  return Child ? Child->partAt(Bytes) : *this;
}

TypedObject TypedObject::clauseItemAt(Range Bytes) const {
  std::optional<TypedObject> Child = childAt(Bytes);
  if (!Child || !Child->Lambda.empty() || Child->IsVTablePointer)
    return *this;
  // A whole element is written as a section, and so is a whole row.
  if (isSequence() && Child->Type.category() != DataType::Array &&
      (Child->Type.size() == Bytes.size() || !Child->childAt(Bytes)))
    return *this;
  return Child->clauseItemAt(Bytes);
}

std::optional<TypedObject::Section> TypedObject::sectionAt(Range Bytes) const {
  return clauseItemAt(Bytes).elementsAt(Bytes);
}

std::string TypedObject::itemAt(Range Bytes) const {
  TypedObject Item = clauseItemAt(Bytes);
  if (!Item.isSequence())
    return Item.Expression;
  if (std::optional<Section> S = Item.elementsAt(Bytes))
    return S->str();
  // Fortran can name an array as a whole.
  return Type.isFortran() ? Item.Expression : "";
}

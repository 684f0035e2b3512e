//===- TypedObject.h - Names the parts of an object -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PROGRAM_TYPES_TYPEDOBJECT_H
#define OMPTARGET_ASAN_PROGRAM_TYPES_TYPEDOBJECT_H

#include "omptarget-asan/Memory.h"
#include "program/types/DataType.h"

namespace omptarget_asan {

/// Memory, with the expression and the type that the source has for it. The
/// ranges that it is asked about may lie outside it, as a bad access does.
struct TypedObject {
  /// Some elements of one array.
  struct Section {
    std::string Array;
    uint64_t ElementSize;
    int64_t First, Last;
    /// That of the whole array, if its type tells.
    std::optional<uint64_t> Count;
    /// Where element 0 is.
    uint64_t Origin;
    /// For Fortran, whose elements are numbered here in the order of memory.
    std::optional<fortran::ArrayShape> Shape = std::nullopt;

    int64_t indexOf(uint64_t Address) const;
    /// Such as "u[501:1]" or "u(0:9,3)".
    std::string str() const;
    /// Such as "u[501]" or "u(4,3)".
    std::string element(int64_t Index) const;
  };

  /// Such as "m.pts" or "grid[3]".
  std::string Expression;
  DataType Type;
  uint64_t Address = 0;
  /// Whether the memory is what the expression, a pointer, points to.
  bool IsPointee = false;
  /// Whether that is a single object, and not an array.
  bool IsSingle = false;
  /// For what a lambda has captured: the lambda, which Expression leaves out.
  std::string Lambda = "";
  bool IsVTablePointer = false;
  /// For a Fortran array whose type does not tell its bounds.
  std::optional<fortran::ArrayShape> Shape = std::nullopt;

  /// The innermost part that holds all of \p Bytes, such as "m.pts[50].y".
  TypedObject partAt(abi::Range Bytes) const;
  /// The least item of a clause that covers \p Bytes, such as "u[501:1]",
  /// "s.count" or "grid[3][0:8]". Empty if the type does not tell.
  std::string itemAt(abi::Range Bytes) const;
  /// That item, if it is an array or a section of one.
  std::optional<Section> sectionAt(abi::Range Bytes) const;

  /// What this pointer or reference leads to, which lies at \p Target.
  TypedObject dereference(uint64_t Target) const;
  TypedObject element(const std::string &Subscripts, uint64_t At) const;
  TypedObject member(const DataType::Member &M) const;
  /// Whether it is itself a pointer or a reference.
  bool isPointer() const;
  bool mayHoldPointers() const;
  /// False if its type says that \p Bytes reach beyond it.
  bool mayHold(abi::Range Bytes) const;

private:
  bool isSequence() const;
  std::optional<Section> elementsAt(abi::Range Bytes) const;
  std::optional<TypedObject> childAt(abi::Range Bytes) const;
  TypedObject clauseItemAt(abi::Range Bytes) const;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PROGRAM_TYPES_TYPEDOBJECT_H

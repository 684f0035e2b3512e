//===- DataType.h - A C or C++ type -----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PROGRAM_TYPES_DATATYPE_H
#define OMPTARGET_ASAN_PROGRAM_TYPES_DATATYPE_H

#include "program/fortran/ArrayShape.h"
#include "llvm/DebugInfo/DWARF/DWARFDie.h"
#include <optional>
#include <string>
#include <vector>

namespace omptarget_asan {

class DebugInfo;

/// A view of a type in debug information, without typedefs and qualifiers.
class DataType {
public:
  enum Category {
    Scalar,
    /// Also the descriptor of a Fortran array.
    Pointer,
    Reference,
    Array,
    Record,
    /// Its parts have no names for the user, or it may hold anything: a union,
    /// a class of the standard library, void.
    Opaque,
  };
  struct Member;

  DataType() = default;
  /// The type of the variable or member \p Entity.
  DataType(DebugInfo &Module, llvm::DWARFDie Entity);

  Category category() const;
  std::string name() const;
  /// None if it is incomplete, or only known at run time.
  std::optional<uint64_t> size() const;

  /// For an array, a pointer or a reference.
  DataType element() const;
  /// For an array. None as for size().
  std::optional<uint64_t> count() const;
  /// For a Fortran array, which is one sequence of elements, whatever its rank.
  /// None unless its bounds are constants, but for the last extent.
  std::optional<fortran::ArrayShape> shape() const;
  /// With those of base classes and of anonymous members.
  std::vector<Member> members() const;

  bool isSameAs(const DataType &Other) const;
  bool isFortran() const;
  bool isClosure() const;
  bool mayHoldPointers() const;

private:
  llvm::DWARFDie definition() const;
  llvm::SmallVector<llvm::DWARFDie> dimensions() const;

  DebugInfo *Module = nullptr;
  llvm::DWARFDie Entry;
  /// One entry has all dimensions of an array. This many have been indexed.
  unsigned NumIndexed = 0;
};

struct DataType::Member {
  llvm::StringRef Name;
  DataType Type;
  uint64_t Offset;
  unsigned Line;

  bool isVTablePointer() const { return Name.starts_with("_vptr"); }
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PROGRAM_TYPES_DATATYPE_H

//===- Fields.h - Loaded pointers that the host knows -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_BOUNDS_FIELDS_H
#define OMPTARGET_ASAN_BOUNDS_FIELDS_H

#include "omptarget-asan/Field.h"
#include "llvm/ADT/SmallVector.h"
#include <optional>

namespace llvm {
class Function;
class GlobalVariable;
class Value;
} // namespace llvm

namespace omptarget_asan {

/// Builds a kernel's abi::FieldTable. Checks obscure where pointers come from,
/// so use it before placing any.
class Fields {
public:
  explicit Fields(llvm::Function &F) : F(F) {}

  /// The number of the field that \p Pointer is loaded from, if any.
  std::optional<unsigned> holding(llvm::Value &Pointer, unsigned Depth = 0);
  void setBias(unsigned Number, uint32_t Bias) { Table[Number].Bias = Bias; }

  /// Adds the fields that the kernel writes, and tells the plugin of them all.
  void finish();

private:
  std::optional<unsigned> at(llvm::Value *Address, int32_t Further,
                             unsigned Depth);

  llvm::Function &F;
  llvm::SmallVector<abi::Field> Table;
  /// For each of those, the variable that it is in, or null.
  llvm::SmallVector<const llvm::GlobalVariable *> Variables;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_BOUNDS_FIELDS_H

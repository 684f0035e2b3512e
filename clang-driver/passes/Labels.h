//===- Labels.h - The source's variables, in the IR -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The optimizer moves a variable between the stack, LDS and the heap, or
// dissolves it. A label, which is metadata, keeps what the source said of it.
// A pin, which is a call that carries the label, also keeps it in memory, so
// that its accesses are still there to be checked.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_LABELS_H
#define OMPTARGET_ASAN_PASSES_LABELS_H

#include "omptarget-asan/Image.h"
#include "llvm/IR/IRBuilder.h"
#include <string>

namespace omptarget_asan {

constexpr llvm::StringLiteral PinName = "__omptarget_asan_pin";

struct SourceVariable {
  abi::Storage Kind;
  /// These are empty, or 0, if unknown.
  std::string Name;
  std::string File;
  uint32_t Line = 0;
};

/// \p Object is an instruction or a global variable.
void setLabel(llvm::Value &Object, const SourceVariable &Variable);
bool hasLabel(const llvm::Value &Object);

/// The label of \p Object; failing that, what the IR tells of it.
SourceVariable describeVariable(llvm::Value &Object);

void createPin(llvm::IRBuilderBase &B, llvm::Value &Object);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PASSES_LABELS_H

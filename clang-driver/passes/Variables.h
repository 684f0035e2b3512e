//===- Variables.h - The source's variables, in the IR ----------*- C++ -*-===//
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

#ifndef OMPTARGET_ASAN_PASSES_VARIABLES_H
#define OMPTARGET_ASAN_PASSES_VARIABLES_H

#include "omptarget-asan/Image.h"
#include "llvm/IR/IRBuilder.h"
#include <string>

namespace omptarget_asan {

constexpr llvm::StringLiteral PinName = "__omptarget_asan_pin";

/// The OpenMP runtime's storage for variables that other threads may reach.
constexpr llvm::StringLiteral AllocSharedName = "__kmpc_alloc_shared";
constexpr llvm::StringLiteral FreeSharedName = "__kmpc_free_shared";
constexpr llvm::StringLiteral AllocatorNames[] = {
    "malloc", "free", AllocSharedName, FreeSharedName};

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

/// The address, as an integer, of the abi::Variable for \p Object.
llvm::Constant *getVariableRecord(llvm::Module &M, llvm::Value &Object);

/// The size of a stack or global variable, if it is fixed.
std::optional<uint64_t> sizeOfVariable(const llvm::Value &Object);

/// Whether \p Object is a variable of fixed size that cannot be poisoned.
bool isAlwaysUsable(const llvm::Value &Object);

/// Whether an access to \p Object is good if only it lies within its size. In a
/// module that poisons memory, that does not hold for a global variable.
bool isJudgedBySize(const llvm::Value &Object);

/// Whether some pointer into \p Object may reach the check hook, once the
/// checks are placed.
bool escapes(const llvm::Value &Object);

/// Moves static allocas to the top of \p F. Checks split the entry block, and
/// one left outside it would be dynamic.
void gatherAllocas(llvm::Function &F);

/// The redzone to leave beside a variable where memory is scarce.
uint64_t narrowRedzoneFor(uint64_t Size);

/// A variable at its place in an abi::Layout.
struct PlacedVariable {
  llvm::Value *Object;
  uint64_t Offset;
  uint64_t Size;
};
llvm::Constant *getLayout(llvm::Module &M, llvm::ArrayRef<PlacedVariable> Slots,
                          uint64_t Size);

/// Adds a constant that only this image refers to.
llvm::GlobalVariable *createTable(llvm::Module &M, llvm::Constant *Contents,
                                  const llvm::Twine &Name);
/// Adds a constant that the plugin looks up by its name.
void exportTable(llvm::Module &M, llvm::Constant *Contents,
                 const llvm::Twine &Name);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PASSES_VARIABLES_H

//===- DebugInfo.h - The DWARF of a host module -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Types come from the host's side of the program. Both sides lay mapped data
// out alike, and only the host's has the scope of every directive.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PROGRAM_TYPES_DEBUGINFO_H
#define OMPTARGET_ASAN_PROGRAM_TYPES_DEBUGINFO_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/DebugInfo/DWARF/DWARFDie.h"
#include "llvm/Object/ObjectFile.h"
#include <memory>

namespace llvm {
class DWARFContext;
} // namespace llvm

namespace omptarget_asan {

/// Finds declarations. Nothing is parsed before a report asks for it.
class DebugInfo {
public:
  using Entries = llvm::SmallVector<llvm::DWARFDie, 1>;

  /// Null if \p Path cannot be read.
  static std::unique_ptr<DebugInfo> open(llvm::StringRef Path);
  ~DebugInfo();

  /// The locals called \p Name that the code at \p Address sees, innermost
  /// first. In a lambda, its capture of that name precedes them.
  Entries findInScope(uint64_t Address, llvm::StringRef Name);
  /// All variables called \p Name in the unit that holds \p Address.
  Entries findInUnit(uint64_t Address, llvm::StringRef Name);
  /// The same, in the units whose main file has the base name of \p File.
  Entries findInUnits(llvm::StringRef File, llvm::StringRef Name);

  /// The name of a Fortran main program, in capitals; or empty.
  llvm::StringRef mainProgram();

  /// A unit only declares a class whose constructors or vtable are in another.
  /// Returns \p Declaration if no unit defines it.
  llvm::DWARFDie definitionOf(llvm::DWARFDie Declaration);

private:
  explicit DebugInfo(llvm::object::OwningBinary<llvm::object::ObjectFile> File);

  const llvm::StringMap<Entries> &variablesOf(llvm::DWARFUnit &Unit);

  llvm::object::OwningBinary<llvm::object::ObjectFile> File;
  std::unique_ptr<llvm::DWARFContext> Context;
  llvm::DenseMap<llvm::DWARFUnit *, llvm::StringMap<Entries>> Variables;
  llvm::StringMap<llvm::DWARFDie> Definitions;
};

/// The type of \p Entity, without typedefs and qualifiers. Invalid for void.
llvm::DWARFDie underlyingTypeOf(llvm::DWARFDie Entity);

/// With its namespaces, as in "std::vector<int, std::allocator<int> >".
std::string qualifiedNameOf(llvm::DWARFDie Type);

/// Whether \p Type is a lambda's.
bool isClosureType(llvm::DWARFDie Type);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PROGRAM_TYPES_DEBUGINFO_H

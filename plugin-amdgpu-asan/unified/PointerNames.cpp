//===- PointerNames.cpp - The pointer to a host object --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "PointerNames.h"
#include "mapping/MappingTable.h"
#include "program/types/ItemTypes.h"
#include "report/HostMemory.h"
#include "report/Symbolizer.h"
#include "unified/HostBounds.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::unified;

// These keep a report quick, however large the program's data is.
static constexpr size_t MaxHolders = 256;
static constexpr uint64_t MaxBytesPerHolder = 64 << 10;

static NamedPointer describe(const KernelArgument &Argument,
                             const TargetRegion &Region,
                             const ProgramState &State) {
  NamedPointer Result = {Argument.Name, "", std::nullopt};
  std::optional<Symbolizer::HostPlace> Place =
      State.Symbols.findPlace(Region.Launched);
  if (!Place)
    return Result;
  // Flang passes the variable itself, even if that is a descriptor. Clang gives
  // no name to the object of a member function.
  bool IsFortran = Region.Directive.isFortran();
  ListItem Item = {Argument.Name.empty() && !IsFortran ? "*this"
                                                       : Argument.Name,
                   Argument.Line, /*IsEnclosing=*/IsFortran};
  Result.Target =
      findTypeOf(Item, Argument.Value, Place->Module, Place->Offset);
  // Where a pointer is the whole item, it is its value that the kernel gets.
  if (!IsFortran && Result.Target && Result.Target->isPointer())
    Result.Target = Result.Target->dereference(Argument.Value);
  return Result;
}

/// The words of the host object at \p Address, from there on.
static std::vector<uint64_t> readWords(uint64_t Address) {
  std::optional<abi::HostShadow> Shadow = findHostShadow();
  if (!Shadow || !Shadow->covers(Address) || Shadow->isPoisoned(Address))
    return {};
  Range Clean = scanForPoison(
      *Shadow, Address, neighbourhoodOf(*Shadow, Address, MaxBytesPerHolder));
  std::vector<uint64_t> Words((Clean.End - Address) / sizeof(uint64_t));
  if (!readHostMemory(Address, {reinterpret_cast<char *>(Words.data()),
                                Words.size() * sizeof(uint64_t)}))
    Words.clear();
  return Words;
}

/// What \p Pointer, which holds \p Value, leads to.
static TypedObject follow(const TypedObject &Pointer, uint64_t Value) {
  TypedObject Target = Pointer.dereference(Value);
  if (!Pointer.Type.isFortran())
    return Target;
  // A descriptor, which has the array's bounds.
  using abi::Descriptor;
  std::vector<uint64_t> Words = readWords(Pointer.Address);
  Words.resize((sizeof(Descriptor) +
                Descriptor::MaxRank * sizeof(Descriptor::Dimension)) /
               sizeof(uint64_t));
  Target.Shape =
      fortran::ArrayShape::get(*reinterpret_cast<Descriptor *>(Words.data()));
  return Target;
}

/// A search by breadth, so that it finds the shortest name.
static std::optional<NamedPointer>
findStoredPointer(Range Object, std::vector<NamedPointer> Holders) {
  DenseSet<uint64_t> Seen;
  for (size_t Next = 0; Next < Holders.size(); ++Next) {
    std::optional<TypedObject> Holder = Holders[Next].Target;
    if (!Holder || !Holder->mayHoldPointers())
      continue;
    for (auto [Index, Word] : enumerate(readWords(Holder->Address))) {
      bool IsFound = Object.contains(Word);
      if (!IsFound && (Holders.size() >= MaxHolders || !mayBePointer(Word)))
        continue;
      uint64_t Place = Holder->Address + Index * sizeof(Word);
      TypedObject Part = Holder->partAt({Place, Place + sizeof(Word)});
      NamedPointer Stored = {Holders[Next].Item, Part.Expression, std::nullopt};
      if (Part.isPointer() && Part.Address == Place)
        Stored.Target = follow(Part, Word);
      // A container hides its pointers.
      if (IsFound &&
          (Stored.Target || Part.Type.category() == DataType::Opaque))
        return Stored;
      if (Stored.Target && Seen.insert(Word).second)
        Holders.push_back(std::move(Stored));
    }
  }
  return std::nullopt;
}

std::optional<NamedPointer> unified::findPointerTo(Range Object,
                                                   const KernelArgument *Traced,
                                                   const TargetRegion &Region,
                                                   const ProgramState &State) {
  auto LeadsThere = [&](const KernelArgument &Argument) {
    return Object.contains(Argument.Anchor ? Argument.Anchor : Argument.Value);
  };
  const KernelArgument *Direct =
      Traced ? Traced : find_if(Region.Arguments, LeadsThere);
  if (Direct != Region.Arguments.end())
    return describe(*Direct, Region, State);

  std::vector<NamedPointer> Holders;
  for (KernelArgument Argument : Region.Arguments) {
    // Flang maps descriptors `close`, and their originals hold the same.
    if (Argument.Kind == KernelArgument::Mapped) {
      const Mapping *M = State.Mappings.findByDevice(Argument.Anchor);
      Argument.Value = M ? M->hostAddressOf(Argument.Value) : 0;
    }
    if (mayBePointer(Argument.Value))
      Holders.push_back(describe(Argument, Region, State));
  }
  return findStoredPointer(Object, std::move(Holders));
}

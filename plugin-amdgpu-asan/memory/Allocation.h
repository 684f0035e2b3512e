//===- Allocation.h - What we know of a piece of memory ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_MEMORY_ALLOCATION_H
#define OMPTARGET_ASAN_MEMORY_ALLOCATION_H

#include "Device.h"
#include "program/Event.h"
#include "program/ListItem.h"
#include "program/fortran/ArrayShape.h"
#include <memory>

namespace omptarget_asan {

struct Allocation {
  enum class Purpose {
    /// libomptarget's own, such as a reduction's buffer.
    Runtime,
    /// The device copy of a map clause's item.
    Mapping,
    /// That of a `declare target link` variable.
    LinkedGlobal,
    Firstprivate,
    /// From omp_target_alloc or its like.
    Explicit,
    Global,
    ImageData,
    ImageCode,
    DeviceHeap,
    /// Locked, registered, or another library's.
    Foreign,
  };

  /// With the redzones. No two blocks overlap.
  Range Block = {};
  Range Object = {};
  /// The object's size, with any padding that libomptarget put before it.
  uint64_t RequestedSize = 0;
  Purpose Use = Purpose::Runtime;
  bool IsFreed = false;
  /// Foreign memory that is known to be one whole allocation.
  bool IsAdopted = false;

  /// Null for Foreign memory.
  Device *Owner = nullptr;
  MemoryKind Kind = MemoryKind::Device;
  /// The device address of its abi::PoisonMap's bytes, or 0.
  uint64_t Poison = 0;

  /// The item as the source has it; for Explicit memory, the allocating
  /// routine.
  llvm::StringRef Name;
  /// Such as "tofrom".
  llvm::StringRef MapType;
  /// How far a section begins from its array's first element.
  int64_t SectionOffset = 0;
  /// The item that tells its type, and the device address of that item's base.
  ListItem Source;
  uint64_t SourceBase = 0;
  /// The bounds of the Fortran array at that base, if its type does not tell.
  std::shared_ptr<const fortran::ArrayShape> Shape;
  SourceLocation Declaration;
  Event Created;
  Event Released;

  bool isFromAllocator() const { return Use < Purpose::Global; }
  /// Whether it has redzones, so that all accesses to it must stay inside.
  bool hasExactBounds() const { return Use < Purpose::ImageData; }
  /// Whether an access that leaves it is known to leave an object.
  bool isOneObject() const { return hasExactBounds() || IsAdopted; }

  /// What a kernel may use of it without asking; perhaps NoMemory.
  Range safeBounds() const {
    return IsFreed || Poison || Use == Purpose::DeviceHeap ? abi::NoMemory
                                                           : Object;
  }
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_MEMORY_ALLOCATION_H

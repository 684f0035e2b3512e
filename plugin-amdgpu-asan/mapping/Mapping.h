//===- Mapping.h - Host data and its device copy ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_MAPPING_MAPPING_H
#define OMPTARGET_ASAN_MAPPING_MAPPING_H

#include "Device.h"
#include "program/Event.h"
#include <map>

namespace omptarget_asan {

/// What the program runs to map or copy data.
enum class DirectiveKind {
  /// Such as omp_target_associate_ptr.
  Routine,
  Target,
  /// `target enter data`, or the beginning of `target data`.
  EnterData,
  ExitData,
  EndOfTargetData,
  Update,
};

/// The type and the modifiers of a map or motion clause.
struct MapClause {
  /// The values are those that Clang passes to libomptarget.
  enum Flag : uint32_t {
    To = 0x1,
    From = 0x2,
    Always = 0x4,
    Delete = 0x8,
    /// The item is reached through a pointer, which is attached to its copy.
    Attaches = 0x10,
    /// use_device_ptr or use_device_addr.
    ReturnsAddress = 0x40,
    Private = 0x80,
    Implicit = 0x200,
    Close = 0x400,
    Present = 0x1000,
    Hold = 0x2000,
  };

  bool has(Flag F) const { return Flags & F; }
  /// "alloc", "to", "from" or "tofrom".
  llvm::StringRef type() const;

  uint32_t Flags = 0;
};

/// One item of a clause.
struct MapItem {
  /// As the source has it, such as "x[0:n]". Empty if it is unknown.
  llvm::StringRef Name;
  MapClause Clause;
  DirectiveKind Kind = DirectiveKind::Routine;
  SourceLocation Directive;
  /// Counts the directives that the program has begun, from 1.
  uint64_t Serial = 0;
};

enum class CopyDirection { ToDevice, FromDevice };

/// A clause said `to` or `from`, but the reference count allowed no copy.
struct SkippedCopy {
  MapItem Item;
  CopyDirection Direction;
  Range Host;
  /// As the item found it.
  uint64_t RefCount;
};

/// A pointer in mapped data whose device copy leads to a device copy.
struct Attachment {
  /// What it points to.
  MapItem Item;
  uint64_t HostValue;
  uint64_t DeviceValue;
};

struct Mapping {
  static constexpr uint64_t InfiniteRefCount = UINT64_MAX;
  static constexpr size_t MaxSkippedCopies = 8;

  enum class Source {
    Clause,
    /// libomptarget's copy of a pointer that Item is reached through, and that
    /// no clause maps.
    BasePointer,
    DeclareTarget,
    /// From omp_target_associate_ptr.
    Association,
  };

  Device *Owner = nullptr;
  Range Host = {};
  Range OnDevice = {};

  Source Origin = Source::Clause;
  /// The item that made it.
  MapItem Item;
  Event Created;
  uint64_t RefCount = 1;

  /// If the directive that made it named members of structs: their host ranges.
  /// The bytes between them have a place on the device, but are never copied.
  llvm::SmallVector<Range, 0> Members;
  /// By the host address of the pointer.
  std::map<uint64_t, Attachment> Attachments;
  /// The latest, oldest first. A directive in a loop is here once.
  llvm::SmallVector<SkippedCopy, 0> SkippedCopies;

  /// These are set when the count reaches 0. The mapping lives on until that
  /// directive's copies are done.
  MapItem RemovedBy;
  Event Removed;

  uint64_t deviceAddressOf(uint64_t HostAddress) const {
    return OnDevice.Begin + (HostAddress - Host.Begin);
  }
  uint64_t hostAddressOf(uint64_t DeviceAddress) const {
    return Host.Begin + (DeviceAddress - OnDevice.Begin);
  }

  /// Whether it is live although the program has done all to remove it.
  /// libomptarget never counts down a base pointer, or a mapper's first item.
  bool isLeftByRuntime() const {
    return Origin == Source::BasePointer || Removed;
  }

  void noteSkippedCopy(const SkippedCopy &Copy);
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_MAPPING_MAPPING_H

//===- Construct.h - What a host thread is doing ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_LIBOMPTARGET_CONSTRUCT_H
#define OMPTARGET_ASAN_LIBOMPTARGET_CONSTRUCT_H

#include "data/Reason.h"
#include "faults/FaultCollector.h"
#include "mapping/Mapping.h"
#include "program/ListItem.h"
#include "program/TargetRegion.h"
#include "program/fortran/ArrayShape.h"

struct DeviceTy;

namespace omptarget_asan {

/// A directive, or a call of an OpenMP routine, that is under way.
struct Construct {
  /// The calling thread's, or null.
  static Construct *current();

  /// Captured once, and only if it is needed.
  const Event &event() {
    if (!Where)
      Where = Event::capture(Item.Directive);
    return Where;
  }

  /// The bounds of the item, if it is a Fortran array that has told them.
  std::shared_ptr<const fortran::ArrayShape> findShape() const;

  Event Where;
  /// The directive, and the item that it is working on.
  MapItem Item;
  /// Clang's text for that item or, if it encloses members, for the first.
  const void *Text = nullptr;
  /// The item's base; or where the pointer to that is, if it attaches one.
  const void *Base = nullptr;
  bool IsEnclosing = false;
  bool IsMember = false;
  /// The last item that a mapper has replaced with its own.
  struct {
    const void *Text = nullptr;
    Range Host = {};
    uint64_t HostBase = 0;
    MapClause Clause;
  } Replaced;
  /// The items whose pointers are yet to be attached.
  llvm::SmallVector<MapItem, 0> Deferred;
  /// Whether we have said why it fails.
  bool HasRefusedItem = false;
  /// Those that a target region has gathered so far, without their values.
  llvm::SmallVector<KernelArgument> Arguments;
};

/// Reads Clang's \p Text, which may be null, for an allocation to keep.
ListItem readListItem(const void *Text, bool IsEnclosing = false);

inline Range rangeOf(const void *Pointer, uint64_t Size) {
  auto Begin = reinterpret_cast<uint64_t>(Pointer);
  return {Begin, llvm::SaturatingAdd(Begin, Size)};
}

/// Empty before the checks are on, since stacks cost time.
Event currentEvent();
Operation currentOperation();
data::Directive currentDirective();

/// Null unless the device is an AMD GPU whose memory we record.
Device *recordedDevice(DeviceTy &Device);
/// The same, but null while the checks are off.
Device *checkedDevice(DeviceTy &Device);

/// Whether the program requires unified shared memory, or has an APU's
/// zero-copy.
bool sharesHostMemory();

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_LIBOMPTARGET_CONSTRUCT_H

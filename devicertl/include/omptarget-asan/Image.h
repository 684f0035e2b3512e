//===- Image.h - Tables that the compiler emits -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_ABI_IMAGE_H
#define OMPTARGET_ASAN_ABI_IMAGE_H

#include "omptarget-asan/Memory.h"

namespace omptarget_asan::abi {

/// Where the source puts a variable, wherever the compiler moved it.
enum class Storage : uint32_t { Global, Shared, Stack, Last = Stack };

/// Its name and then its file follow, each ending in a NUL. It holds no
/// pointer, so the host reads it from the ELF file.
struct Variable {
  Storage Kind;
  uint32_t Line;
};
static_assert(sizeof(Variable) == 8);

/// Variables with redzones between them: a stack frame, or a kernel's LDS.
/// The slots follow, lowest first.
struct Layout {
  struct Slot {
    uint32_t Offset;
    uint32_t Size;
    uint64_t Variable;
  };

  uint32_t NumSlots;
  /// For LDS, this is where the dynamic part begins.
  uint32_t Size;

  const Slot *begin() const { return reinterpret_cast<const Slot *>(this + 1); }
  const Slot *end() const { return begin() + NumSlots; }
};
static_assert(sizeof(Layout) == 8 && sizeof(Layout::Slot) == 16);

/// A checked kernel has one, named as the kernel with this suffix.
struct KernelInfo {
  static constexpr char Suffix[] = ".asan";

  /// Whether its LDS lives in Launch::TeamMemory.
  uint32_t UsesTeamMemory;
  /// The stack that must remain when a function checks for overflow.
  uint32_t StackReserve;
  Layout LDS;
};
static_assert(sizeof(KernelInfo) == 16);

/// What every buffer on a device has.
constexpr uint64_t BufferAlignment = 256;

/// A checked image has one, named ImageInfoName. The globals follow.
struct ImageInfo {
  struct Global {
    uint64_t Address;
    uint64_t Size;
    /// The size of the redzone on either side.
    uint64_t Redzone;
    uint64_t Variable;
  };
  enum Feature : uint32_t {
    UsesHeap = 1,
    UsesPoison = 2,
    /// The heap holds only the OpenMP runtime's state and the variables it
    /// shares.
    OnlyRuntimeAllocates = 4,
    /// Its checks use Extensions::HostShadow.
    ReadsHostShadow = 8,
    /// Its code may count on a pointer's being aligned beyond BufferAlignment.
    AssumesAlignment = 16,
  };

  /// Stays first in every version.
  uint32_t Version;
  uint32_t Features;
  uint64_t NumGlobals;
};
static_assert(sizeof(ImageInfo) == 16 && sizeof(ImageInfo::Global) == 32);

} // namespace omptarget_asan::abi

#endif // OMPTARGET_ASAN_ABI_IMAGE_H

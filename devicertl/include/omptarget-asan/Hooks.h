//===- Hooks.h - What checked code calls ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These hooks are private: the device link both places the calls and adds the
// definitions, so no object file depends on them.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_ABI_HOOKS_H
#define OMPTARGET_ASAN_ABI_HOOKS_H

#include "omptarget-asan/Memory.h"

namespace omptarget_asan::abi {

/// A GPU stack cannot be unwound, so functions keep a chain of these in private
/// memory. The function's variables, if their address escapes, follow it.
struct Frame {
  static constexpr uint32_t None = UINT32_MAX;
  static constexpr uint32_t SealKey = 0x5a17ab1e;

  /// The private address of the caller's Frame, or None.
  uint32_t Parent;
  /// Its own address xor SealKey. Unchecked callers pass garbage for a chain.
  uint32_t Seal;
  /// 0 in a kernel's, and in that of an automatic array.
  uint64_t ReturnAddress;
  /// The address of the Layout of this and the variables, or 0.
  uint64_t Layout;
};
static_assert(sizeof(Frame) == 24);

/// The check hook answers with a vector of these, which stays in registers.
enum VerdictField : unsigned {
  /// The address that was asked about if it may be used; else a harmless one.
  VerdictAddress,
  /// Bounds that need no further check while the asking function runs.
  VerdictSafeBegin,
  VerdictSafeEnd,
  NumVerdictFields
};

/// What a module's pointers can lead to, besides the host's allocations. The
/// link drops those parts of the check hook that the module does not need.
enum Reach : uint32_t {
  /// In LDS or on the stack.
  ReachesVariables = 1,
  ReachesCode = 2,
  /// Without this the heap is still checked, for another image may use it, but
  /// an access between two chunks is not blamed on the nearer.
  ReachesHeap = 4,
  /// The host's own memory, which takes XNACK.
  ReachesHost = 8,
  ReachesAll = 15
};

/// Added to the check hook's AccessInfo where the bounds of a block from malloc
/// may be remembered: the kernel never calls free, or forgets them when it may.
constexpr uint32_t KeepsHeapBounds = 1 << 7;

/// The largest access, and alignment, that a harmless address is good for.
constexpr uint64_t SinkSize = 256;

/// Every hook's last two parameters place its caller: the innermost Frame, and
/// the caller's own return address if that Frame is not its own, else 0.
namespace hook {
constexpr char Prefix[] = "__omptarget_asan_";
/// <3 x u64> (u64 Address, u32 AccessInfo, u32 Reach, u32 SizeLow, u32
/// SizeHigh). With no size it only looks up bounds. The link drops a parameter
/// that is the same in all calls, as SizeHigh mostly is.
constexpr char Check[] = "__omptarget_asan_check";
/// The same in fewer vector registers, for an address that is in neither LDS, a
/// stack nor code. It takes a turn for each object that the lanes reach, and
/// gives them all the bounds of the last.
constexpr char ScalarCheck[] = "__omptarget_asan_scalar_check";
/// void (u32 Fault, u32 AccessInfo, u64 Offset, u64 Size, u64 ObjectBegin,
/// u64 ObjectSize, u64 Variable)
constexpr char Report[] = "__omptarget_asan_report";
/// void (u32 Fault, u64 Address): reports, and ends the kernel.
constexpr char Fatal[] = "__omptarget_asan_fatal";
/// ptr (u64 Size, u64 Variable)
constexpr char Allocate[] = "__omptarget_asan_allocate";
/// void (u64 Address)
constexpr char Free[] = "__omptarget_asan_free";
} // namespace hook

/// A bool that only the link of a checked OpenMP image sets. Other images may
/// have other launchers, and HIP leaves stale bytes where a Launch would be.
constexpr char HasLaunchName[] = "__omptarget_asan_has_launch";

/// Checked host code calls these, if it finds them, in the plugin.
namespace host_hook {
/// ptr (ptr): reports device memory that is about to be freed as host memory.
/// Returns what may be freed.
constexpr char FilterFree[] = "__omptarget_asan_filter_free";
/// i32 (ptr, u64 Size, i32 Poison): returns whether the memory is a device's.
constexpr char SetPoison[] = "__omptarget_asan_set_poison";
} // namespace host_hook

} // namespace omptarget_asan::abi

#endif // OMPTARGET_ASAN_ABI_HOOKS_H

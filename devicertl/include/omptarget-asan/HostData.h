//===- HostData.h - What host code with data checks calls -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The plugin keeps one byte of Watch bits for every 8 bytes of host memory.
// Checked code tests them before each access, and calls a hook if one is set.
// Object files hold these tests and calls, so neither may change.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_ABI_HOSTDATA_H
#define OMPTARGET_ASAN_ABI_HOSTDATA_H

#include <stdint.h>

namespace omptarget_asan::abi::host_data {

enum Watch : uint8_t {
  WatchReads = 1,
  WatchWrites = 2,
  /// The plugin knows something of these bytes, to be dropped with them.
  IsTracked = 4,
};

constexpr unsigned GranuleShift = 3;

/// An address's bits are at Base + (Address >> GranuleShift & Mask). Each file
/// has one of these, which leads to a few zeros until Attach fills it in.
struct WatchTable {
  uint64_t Base;
  uint64_t Mask;
};

/// The word before each function that has data checks.
constexpr uint64_t FunctionSignature = 0x61746164'6e617361;

enum AccessFlag : uint32_t {
  /// The value is sure to be used, so that a load reports at once.
  WillBeUsed = 1,
  /// The code that makes it is unchecked, and reports nothing.
  IsUnchecked = 2,
  /// It is to a scalar whose address is never taken.
  IsTemporary = 4,
  /// For Expose: the callee may keep the pointer, and write through it later.
  MayBeKept = 8,
  /// For Expose: Return will follow.
  TellsReturn = 16,
};

/// For Expose: all of the object, from the pointer on.
constexpr uint64_t UnknownSize = UINT64_MAX;

/// In a mask, bit N stands for byte N of the access.
namespace callback {
/// void (ptr WatchTable)
constexpr char Attach[] = "__omptarget_asan_host_attach";
/// u64 (ptr, u64 Size, u32 Flags): returns the mask of uninitialized bytes.
constexpr char Read[] = "__omptarget_asan_host_read";
/// void (ptr, u64 Size, u32 Flags, u64 Uninitialized, ptr From): From is where
/// the uninitialized bytes were read.
constexpr char Write[] = "__omptarget_asan_host_write";
/// void (ptr To, ptr From, u64 Size, u32 Flags): comes before the copy.
constexpr char Copy[] = "__omptarget_asan_host_copy";
/// void (ptr, u64 Size): reports that what was read there is used.
constexpr char Use[] = "__omptarget_asan_host_use";
/// void (ptr, u64 Size): a variable's life begins or ends.
constexpr char Forget[] = "__omptarget_asan_host_forget";
/// void (ptr, u64 Size, u32 Flags): unchecked code may write these bytes.
constexpr char Expose[] = "__omptarget_asan_host_expose";
/// void (): that code has returned.
constexpr char Return[] = "__omptarget_asan_host_return";
/// void (ptr ReturnAddress): a function begins that unchecked code may call.
constexpr char Enter[] = "__omptarget_asan_host_enter";
} // namespace callback

} // namespace omptarget_asan::abi::host_data

#endif // OMPTARGET_ASAN_ABI_HOSTDATA_H

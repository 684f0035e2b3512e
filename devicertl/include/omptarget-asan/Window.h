//===- Window.h - The indices that need no check ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Most accesses are to Argument + Index * Stride + Offset. Which indices keep
// one inside its argument's Safe bounds is known at launch, so the host works
// that out, and accesses that share an index share one test:
//
//   unsigned(Index - Window.First) < Window.Count
//
// A pointer that the kernel loads from a struct can stand for the argument, if
// the kernel finds it to be the one that the host has guessed (see Field.h).
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_ABI_WINDOW_H
#define OMPTARGET_ASAN_ABI_WINDOW_H

#include "omptarget-asan/Memory.h"

namespace omptarget_asan::abi {

/// It is as wide as the index, and travels with the arguments; see Launch.h.
template <typename T> struct Window {
  T First;
  T Count;
};

/// How a test reads its index.
enum class IndexType : uint16_t { Int32, UInt32, Int64, Last = Int64 };

constexpr uint32_t sizeOfWindow(IndexType Type) {
  return Type == IndexType::Int64 ? sizeof(Window<uint64_t>)
                                  : sizeof(Window<uint32_t>);
}

/// Bytes that a window must keep Safe, for each of its indices.
struct WindowTerm {
  /// As a Field's Source: an argument, or the guess at a field.
  uint32_t Argument;
  /// 0 where there is no index; the window is then full or empty.
  uint32_t Stride;
  /// Where the bytes of index 0 begin and end, counted from the argument.
  int32_t Begin;
  int32_t End;
};
static_assert(sizeof(WindowTerm) == 16);

/// The bytes from a pointer on that an unsigned 32-bit offset reaches.
constexpr uint64_t NarrowReach = uint64_t(1) << 32;

/// Its terms follow.
struct WindowInfo {
  IndexType Type;
  /// Whether the terms with a stride must also keep within NarrowReach.
  uint16_t IsNarrow;
  uint32_t NumTerms;
};
static_assert(sizeof(WindowInfo) == 8);

/// A kernel that has windows has one, named as the kernel with this suffix. A
/// WindowInfo follows for each, in the order in which a launch passes them.
struct WindowTable {
  static constexpr char Suffix[] = ".asan.windows";
  /// The room that a launch has for them. Further accesses test addresses.
  static constexpr uint32_t MaxBytes = 1024;

  uint32_t NumWindows;
};

} // namespace omptarget_asan::abi

#endif // OMPTARGET_ASAN_ABI_WINDOW_H

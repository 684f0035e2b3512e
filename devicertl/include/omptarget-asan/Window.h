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
enum class IndexType : uint32_t { Int32, UInt32, Int64, Last = Int64 };

constexpr uint32_t sizeOfWindow(IndexType Type) {
  return Type == IndexType::Int64 ? sizeof(Window<uint64_t>)
                                  : sizeof(Window<uint32_t>);
}

/// Bytes that a window must keep Safe, for each of its indices.
struct WindowTerm {
  /// Counts from 0.
  uint32_t Argument;
  /// 0 where there is no index; the window is then full or empty.
  uint32_t Stride;
  /// Where the bytes of index 0 begin and end, counted from the argument.
  int32_t Begin;
  int32_t End;
};
static_assert(sizeof(WindowTerm) == 16);

/// Its terms follow.
struct WindowInfo {
  IndexType Type;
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

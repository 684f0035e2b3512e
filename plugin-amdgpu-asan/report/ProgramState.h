//===- ProgramState.h - What a diagnosis may consult ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_REPORT_PROGRAMSTATE_H
#define OMPTARGET_ASAN_REPORT_PROGRAMSTATE_H

namespace omptarget_asan {

class AllocationMap;
class Allocator;
class Symbolizer;

/// What the host knows that may explain a bug.
struct ProgramState {
  const AllocationMap &Map;
  const Allocator &Memory;
  Symbolizer &Symbols;
  /// False once a device has died, since a copy from it may never end.
  bool CanReadDevices;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_REPORT_PROGRAMSTATE_H

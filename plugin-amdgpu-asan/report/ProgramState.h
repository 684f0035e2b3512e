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
class MappingTable;
class Symbolizer;

/// What the host knows that may explain a bug.
struct ProgramState {
  const AllocationMap &Map;
  const Allocator &Memory;
  const MappingTable &Mappings;
  Symbolizer &Symbols;
  /// False in a dying process. Else Device::tryRead may still fail.
  bool CanReadDevices;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_REPORT_PROGRAMSTATE_H

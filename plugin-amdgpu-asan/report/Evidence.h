//===- Evidence.h - What may explain a bug ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_REPORT_EVIDENCE_H
#define OMPTARGET_ASAN_REPORT_EVIDENCE_H

namespace omptarget_asan {

class AllocationMap;
class Allocator;
class Symbolizer;

/// What the host knows that may explain a bug.
struct Evidence {
  const AllocationMap &Map;
  const Allocator &Memory;
  Symbolizer &Symbols;
  /// False once a device has died, since a copy from it may never end.
  bool CanReadDevices;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_REPORT_EVIDENCE_H

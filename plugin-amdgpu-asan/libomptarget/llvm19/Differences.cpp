//===- Differences.cpp - What is particular to libomptarget 19 ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Library.h"
#include "Seams.h"

using namespace llvm;
using namespace omptarget_asan;

SmallVector<HostVariable>
omptarget_asan::variablesOf(const __tgt_bin_desc &Library) {
  SmallVector<HostVariable> Variables;
  for (const __tgt_offload_entry &Entry :
       make_range(Library.HostEntriesBegin, Library.HostEntriesEnd))
    if (Entry.size)
      Variables.push_back({Entry.addr, Entry.name});
  return Variables;
}

/// A plain build's is as large.
uint64_t seam::defaultRuntimeHeapSize() { return 512 << 20; }

/// It has no such traces.
bool seam::tracesAllocations(const GenericDeviceTy &) { return false; }

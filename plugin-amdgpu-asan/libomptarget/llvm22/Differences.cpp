//===- Differences.cpp - What is particular to libomptarget 22 ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Differences.h"
#include "Library.h"
#include "OpenMP/InternalTypes.h"
#include "PluginInterface.h"
#include "Seams.h"
#include <dlfcn.h>

using namespace llvm;
using namespace omptarget_asan;

SmallVector<HostVariable>
omptarget_asan::variablesOf(const __tgt_bin_desc &Library) {
  SmallVector<HostVariable> Variables;
  for (const offloading::EntryTy &Entry :
       make_range(Library.HostEntriesBegin, Library.HostEntriesEnd))
    if (Entry.Kind == object::OFK_OpenMP && Entry.Size)
      Variables.push_back({Entry.Address, Entry.SymbolName});
  return Variables;
}

/// A plain build has 1 MiB, and never frees any of it.
uint64_t seam::defaultRuntimeHeapSize() { return 14 << 20; }

bool seam::tracesAllocations(const GenericDeviceTy &Device) {
  // The sanitizer's report has the same stacks, and one report is enough.
  return Device.OMPX_TrackAllocationTraces && !isEnabled();
}

const char *seam::pathOfLibomp() {
  Dl_info Found;
  return dladdr(reinterpret_cast<void *>(&__kmpc_get_target_offload), &Found)
             ? Found.dli_fname
             : "libomp.so";
}

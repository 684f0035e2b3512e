//===- LeakRoots.cpp - Where the HSA runtime keeps pointers ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LeakRoots.h"
#include "Device.h"
#include "hsa.h"
#include "hsa_ext_amd.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace omptarget_asan;

// From <sanitizer/lsan_interface.h>, but weak.
extern "C" [[gnu::weak]] void __lsan_register_root_region(const void *Begin,
                                                          size_t Size);

static bool isHostMemoryOfRuntime(uint64_t Address) {
  // libomptarget's header has only the first fields.
  struct {
    hsa_amd_pointer_info_t Known;
    void *UserData;
    hsa_agent_t Owner;
  } Info = {};
  Info.Known.size = sizeof(Info);
  hsa_device_type_t Type = HSA_DEVICE_TYPE_GPU;
  if (hsa_amd_pointer_info(abi::objectAt<void>(Address), &Info.Known, nullptr,
                           nullptr, nullptr) == HSA_STATUS_SUCCESS &&
      Info.Known.type == HSA_EXT_POINTER_TYPE_HSA)
    hsa_agent_get_info(Info.Owner, HSA_AGENT_INFO_DEVICE, &Type);
  return Type == HSA_DEVICE_TYPE_CPU;
}

void omptarget_asan::exposeRuntimeMemoryToLeakCheck() {
  if (!__lsan_register_root_region)
    return;
  auto Maps = MemoryBuffer::getFileAsStream("/proc/self/maps");
  for (StringRef Line : split(Maps ? (*Maps)->getBuffer() : "", '\n'))
    if (Range R; !Line.consumeInteger(16, R.Begin) && Line.consume_front("-") &&
                 !Line.consumeInteger(16, R.End) &&
                 isHostMemoryOfRuntime(R.Begin))
      __lsan_register_root_region(abi::objectAt<void>(R.Begin), R.size());
}

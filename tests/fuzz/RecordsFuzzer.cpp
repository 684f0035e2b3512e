//===- RecordsFuzzer.cpp - Any bytes as a kernel's records ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../unit/sanitizer/FakeDevice.h"
#include "mapping/MappingTable.h"
#include "memory/Allocator.h"
#include "queue/RingReader.h"
#include "report/DeviceFaults.h"
#include "report/JSONFormat.h"
#include "report/Symbolizer.h"
#include "report/TextFormat.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace omptarget_asan;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  // A mapping at a small address, which the fuzzer will find.
  FakeDevice D;
  AllocationMap Map;
  Allocation A;
  A.Block = {0, 512};
  A.Object = {0, 256};
  A.Use = Allocation::Purpose::Mapping;
  A.Name = "x[0:n]";
  Map.insert(A);
  Allocator Memory(Map);
  MappingTable Mappings;
  Symbolizer Symbols(true);
  TargetRegion Region;
  Region.Arguments = {{KernelArgument::Mapped, 1, "x", 8, 8},
                      {KernelArgument::Unmapped, 2, "y", 0, 1 << 30}};

  static abi::Ring Ring;
  std::memset(Ring.Slots, 0, 2 * sizeof(abi::Record));
  std::memcpy(Ring.Slots, Data, std::min(Size, 2 * sizeof(abi::Record)));
  Ring.Consumed.store(0);
  Ring.Sequences[0].store(1);
  Ring.Sequences[1].store(Size % 4);

  for (const abi::Record &Fault : RingReader(Ring).drain()) {
    Report R = diagnose(Fault, D, Fault.Launch % 2 ? nullptr : &Region,
                        {Map, Memory, Mappings, Symbols, false});
    printText(nulls(), R);
    std::string Line;
    raw_string_ostream OS(Line);
    printJSON(OS, R);
    cantFail(json::parse(Line));
  }
  return 0;
}

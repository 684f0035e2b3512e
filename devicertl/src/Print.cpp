//===- Print.cpp - Device printf ------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "omptarget-asan/Print.h"
#include "AccessCheck.h"
#include "Report.h"

using namespace omptarget_asan;

/// Reports the first byte of the current string that may not be read.
static bool checkString(const abi::PrintedStrings &Strings,
                        const CallStack &Stack) {
  abi::Range Safe = abi::NoMemory;
  for (uint32_t I = 0; I < Strings.limit(); ++I) {
    uint64_t Address = reinterpret_cast<uint64_t>(Strings.text()) + I;
    if (!Safe.contains(Address)) {
      AccessCheck Check(Address, 1,
                        abi::AccessInfo::get(abi::AccessInfo::Read, 1), Stack);
      if (!Check.allows()) {
        report(Check.finding(), Stack);
        return false;
      }
      Safe = Check.safeBounds();
    }
    if (!Strings.text()[I])
      break;
  }
  return true;
}

[[gnu::flatten]] static bool checkStrings(abi::PrintedStrings Strings,
                                          const CallStack &Stack) {
  do {
    if (!checkString(Strings, Stack))
      return false;
  } while (Strings.advance());
  return true;
}

extern "C" {

[[gnu::noinline, gnu::flatten]] int32_t
__llvm_omp_vprintf(const char *Format, const char *Arguments, uint32_t Size) {
  uint64_t Printer = gpu::implicitArgument<uint64_t>(abi::Printer::Offset);
  return Printer && abi::objectAt<abi::Printer>(Printer)->print(Format,
                                                                Arguments, Size)
             ? 0
             : -1;
}

[[gnu::noinline]] int32_t __omptarget_asan_print(const char *Format,
                                                 const char *Arguments,
                                                 uint32_t Size, uint32_t Frame,
                                                 uint64_t Caller) {
  if (!checkStrings({Format, Arguments, Size},
                    {hookReturnAddress(), Frame, Caller}))
    return -1;
  return __llvm_omp_vprintf(Format, Arguments, Size);
}

} // extern "C"

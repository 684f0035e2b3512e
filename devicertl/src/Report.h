//===- Report.h - Sends a finding to the host -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_DEVICERTL_REPORT_H
#define OMPTARGET_ASAN_DEVICERTL_REPORT_H

#include "CallStack.h"
#include "omptarget-asan/Queue.h"

namespace omptarget_asan {

inline uint64_t siteKeyOf(const abi::Finding &F, const CallStack &Stack) {
  uint32_t Callers = abi::hashCaller(Stack.Caller), Depth = 1;
  Stack.forEachFrame([&](auto Frame, uint32_t) {
    Callers += abi::hashCaller(Frame->ReturnAddress);
    return ++Depth < abi::Record::MaxFrames;
  });
  return abi::siteKey(Stack.PC, F, Callers, gpu::extensions().SiteSalt);
}

inline void report(const abi::Finding &F, const CallStack &Stack) {
  const abi::Launch &Launch = gpu::launch();
  if (!gpu::checksAreOn())
    return;
  abi::objectAt<abi::Queue>(Launch.Queue)
      ->push(siteKeyOf(F, Stack), F, [&](abi::Record &R) {
        R.Launch = Launch.Id;
        R.Team = gpu::team();
        R.Thread = gpu::thread();

        uint32_t Depth = 0;
        R.Frames[Depth++] = Stack.PC;
        if (Stack.Caller)
          R.Frames[Depth++] = Stack.Caller;
        Stack.forEachFrame([&](auto Frame, uint32_t) {
          R.Frames[Depth] = Frame->ReturnAddress;
          Depth += Frame->ReturnAddress != 0;
          return Depth < abi::Record::MaxFrames;
        });
        if (Depth < abi::Record::MaxFrames)
          R.Frames[Depth] = 0;
      });
}

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_DEVICERTL_REPORT_H

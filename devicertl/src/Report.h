//===- Report.h - Sends a finding to the host -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_DEVICERTL_REPORT_H
#define OMPTARGET_ASAN_DEVICERTL_REPORT_H

#include "CallStack.h"
#include "omptarget-asan/Heap.h"
#include "omptarget-asan/Queue.h"

namespace omptarget_asan {

/// The chunk of the device heap that \p F is about, or null.
inline const abi::Chunk *chunkOf(const abi::Finding &F) {
  bool IsOnHeap = (F.Kind >= abi::Fault::HeapOverflow) &
                  (F.Kind <= abi::Fault::BadFree) & (F.Object.Begin != 0);
  return IsOnHeap ? abi::objectAt<const abi::Chunk>(F.Object.Begin) - 1
                  : nullptr;
}

/// Tells in \p F where \p C comes from, unless that is null.
inline void addHistory(abi::Finding &F, const abi::Chunk *C) {
  if (!C)
    return;
  F.Origin = C->Origin.load();
  F.FreedAt = C->FreedAt.load();
}

inline uint32_t siteKeyOf(const abi::Finding &F, const CallStack &Stack) {
  uint32_t Callers = abi::hashCaller(Stack.Caller), Depth = 1;
  Stack.forEachFrame([&](auto Frame, uint32_t) {
    Callers += abi::hashCaller(Frame->ReturnAddress);
    return ++Depth < abi::Record::MaxFrames;
  });
  return abi::siteKey(Stack.PC, F, Callers, gpu::extensions().SiteSalt);
}

/// One field after the other, so that they can share their registers.
inline void copyInOrder(abi::Finding &To, const abi::Finding &From) {
  auto Copy = [](auto &Field, auto Value) {
    Field = Value;
    asm volatile("" : : : "memory");
  };
  Copy(To.Kind, From.Kind);
  Copy(To.Variable, From.Variable);
  Copy(To.Access, From.Access);
  Copy(To.Address, From.Address);
  Copy(To.Size, From.Size);
  Copy(To.Object, From.Object);
  Copy(To.Origin, From.Origin);
  Copy(To.FreedAt, From.FreedAt);
}

/// \p Describe gives the finding. It is asked again for the record, so that its
/// answer need not be kept meanwhile.
template <typename DescribeFn>
void reportAs(DescribeFn Describe, const CallStack &Stack) {
  const abi::Launch &Launch = gpu::launch();
  if (!gpu::checksAreOn())
    return;
  abi::Finding F = Describe();
  if (const abi::Chunk *C = chunkOf(F))
    F.Origin = C->Origin.load();
  uint32_t Key = abi::anew(siteKeyOf(F, Stack));
  uint32_t Proximity = abi::anew(abi::proximityOf(F));
  abi::objectAt<abi::Queue>(Launch.Queue)
      ->push(Key, Proximity, [&](abi::Record &R) {
        R.Launch = Launch.Id;
        R.Team = gpu::team();
        R.Thread = gpu::thread();
        copyInOrder(R.What, Describe());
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
        addHistory(R.What, chunkOf(Describe()));
      });
}

inline void report(const abi::Finding &F, const CallStack &Stack) {
  reportAs([&] { return F; }, Stack);
}

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_DEVICERTL_REPORT_H

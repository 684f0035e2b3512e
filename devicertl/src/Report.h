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

/// Whether the object of \p F is a chunk of the device heap.
inline bool isOnHeap(const abi::Finding &F) {
  return (F.Kind >= abi::Fault::HeapOverflow) &
             (F.Kind <= abi::Fault::BadFree) &&
         F.Object.Begin;
}

inline const abi::Chunk &chunkOf(const abi::Finding &F) {
  return abi::objectAt<const abi::Chunk>(F.Object.Begin)[-1];
}

/// Tells in \p To where the object of \p F comes from, if it is such a chunk.
inline void addHistory(abi::Finding &To, const abi::Finding &F) {
  if (!isOnHeap(F))
    return;
  To.Origin = chunkOf(F).Origin.load();
  To.FreedAt = chunkOf(F).FreedAt.load();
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
/// answer need not be kept meanwhile. If it \p IsShared, only its address and
/// size differ between lanes.
template <typename DescribeFn>
void reportAs(DescribeFn Describe, const CallStack &Stack,
              bool IsShared = false) {
  const abi::Launch &Launch = gpu::launch();
  if (!gpu::checksAreOn())
    return;
  abi::Finding F = Describe();
  if (isOnHeap(F))
    F.Origin = chunkOf(F).Origin.load();
  uint32_t Key = siteKeyOf(F, Stack);
  Key = IsShared ? gpu::scalar(Key) : abi::anew(Key);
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
        addHistory(R.What, Describe());
      });
}

inline void report(const abi::Finding &F, const CallStack &Stack) {
  reportAs([&] { return F; }, Stack);
}

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_DEVICERTL_REPORT_H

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
  // An object at 0 is none. LLVM would keep a plain test of that from one call
  // to the next.
  return (F.Kind >= abi::Fault::HeapOverflow) &
             (F.Kind <= abi::Fault::BadFree) &&
         F.Object.Begin > uint64_t(F.Kind);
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
template <typename T> void storeInOrder(T &Field, T Value) {
  Field = Value;
  asm volatile("" : : : "memory");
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
  auto Share = [&](uint32_t V) {
    return IsShared ? gpu::scalar(V) : abi::anew(V);
  };
  abi::Queue &Queue = *abi::objectAt<abi::Queue>(Launch.Queue);
  uint32_t Site = Share(Queue.findSite(Share(siteKeyOf(F, Stack))));
  Queue.push(Site, abi::anew(abi::proximityOf(F)), [&](abi::Record &R) {
    // The address frees two registers for the rest.
    storeInOrder(R.What.Address, F.Address);
    storeInOrder(R.Site, Site);
    storeInOrder(R.What.Size, F.Size);
    storeInOrder(R.Frames[0], Stack.PC);
    storeInOrder(R.What.Object, F.Object);
    storeInOrder(R.What.Access, F.Access);
    storeInOrder(R.Launch, Launch.Id);
    storeInOrder(R.Team, gpu::team());
    storeInOrder(R.Thread, gpu::thread());
    abi::Finding Again = Describe();
    storeInOrder(R.What.Kind, Again.Kind);
    storeInOrder(R.What.Variable, Again.Variable);
    storeInOrder(R.What.Origin, Again.Origin);
    storeInOrder(R.What.FreedAt, Again.FreedAt);
    uint32_t Depth = 1;
    if (Stack.Caller)
      R.Frames[Depth++] = Stack.Caller;
    Stack.forEachFrame([&](auto Frame, uint32_t) {
      R.Frames[Depth] = Frame->ReturnAddress;
      Depth += Frame->ReturnAddress != 0;
      return Depth < abi::Record::MaxFrames;
    });
    if (Depth < abi::Record::MaxFrames)
      storeInOrder(R.Frames[Depth], uint64_t(0));
    addHistory(R.What, Describe());
  });
}

inline void report(const abi::Finding &F, const CallStack &Stack) {
  reportAs([&] { return F; }, Stack);
}

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_DEVICERTL_REPORT_H

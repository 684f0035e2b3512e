//===- CallStack.h - Walks the chain of frames ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_DEVICERTL_CALLSTACK_H
#define OMPTARGET_ASAN_DEVICERTL_CALLSTACK_H

#include "AMDGPU.h"
#include "omptarget-asan/Hooks.h"

namespace omptarget_asan {

/// Where a hook was called from.
struct CallStack {
  /// The hook's return address.
  uint64_t PC;
  uint32_t Innermost;
  /// The return address of the hook's caller if it has no Frame, else 0.
  uint64_t Caller;

  /// Calls \p Visit with each frame and its address, innermost first, until it
  /// returns false.
  template <typename VisitFn> void forEachFrame(VisitFn Visit) const {
    // The stack grows upwards, so each parent lies lower and the walk ends.
    uint32_t Limit = gpu::launch().StackSize;
    for (uint32_t At = Innermost; At < Limit &&
                                  Limit - At >= sizeof(abi::Frame) &&
                                  At % alignof(abi::Frame) == 0;) {
      gpu::PrivatePtr<const abi::Frame> F = gpu::privateAt<abi::Frame>(At);
      if (F->Seal != (At ^ abi::Frame::SealKey) || !Visit(F, At))
        return;
      Limit = At;
      At = F->Parent;
    }
  }
};

/// Must be inlined into the hook itself.
[[gnu::always_inline]] inline uint64_t hookReturnAddress() {
  return reinterpret_cast<uint64_t>(__builtin_return_address(0));
}

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_DEVICERTL_CALLSTACK_H

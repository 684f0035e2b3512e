//===- Check.cpp - The slow path of the inlined checks --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each hook is a leaf that returns. Anything else, such as a trap, would cost
// its callers registers and instructions on their error-free path.
//
//===----------------------------------------------------------------------===//

#include "AccessCheck.h"
#include "Report.h"

using namespace omptarget_asan;

// A refused load reads the first one's zeros, and a refused store is lost in
// the other.
alignas(abi::SinkSize) static char Sinks[2][abi::SinkSize];

using Verdict =
    uint64_t __attribute__((ext_vector_type(abi::NumVerdictFields)));

/// A narrow window also fails for good accesses, as deep in a huge buffer.
static bool holdsAllLanes(abi::Range Safe, uint64_t Address, uint64_t Size) {
  // No memory ends in the null page, so a small size cannot make that wrap.
  return Size < abi::NullPageSize &&
         !gpu::anyLane((Address < Safe.Begin) | (Address > Safe.End - Size));
}

extern "C" {

[[gnu::noinline, gnu::flatten]] Verdict
__omptarget_asan_check(uint64_t Address, uint32_t AccessBits, uint32_t Reach,
                       uint32_t SizeLow, uint32_t SizeHigh, uint32_t Frame,
                       uint64_t Caller) {
  abi::AccessInfo Access = {AccessBits};
  uint64_t Size = uint64_t(SizeHigh) << 32 | SizeLow;
  if (Access.argument() &&
      holdsAllLanes(gpu::argument(Access.argument()).Safe, Address, Size))
    return {Address, abi::NoMemory.Begin, abi::NoMemory.End};
  CallStack Stack = {hookReturnAddress(), Frame, Caller};
  AccessCheck Check(Address, Size, Access, Stack, Reach);
  if (!Check.allows())
    reportAs([&] { return Check.finding(); }, Stack);
  auto Sink =
      reinterpret_cast<uint64_t>(Sinks[AccessBits & abi::AccessInfo::Write]);
  abi::Range Safe = Check.safeBounds();
  return {Check.allows() ? Address : Sink, Safe.Begin, Safe.End};
}

[[gnu::noinline, gnu::flatten]] void
__omptarget_asan_report(abi::Fault Kind, uint32_t AccessBits, uint64_t Offset,
                        uint64_t Size, uint64_t ObjectBegin,
                        uint64_t ObjectSize, uint64_t Variable, uint32_t Frame,
                        uint64_t Caller) {
  abi::Range Object = {ObjectBegin, ObjectBegin + ObjectSize};
  // Every lane of the wave comes here, also those that did no wrong.
  if (Size && !abi::Range{0, ObjectSize}.contains(Offset, Size))
    report({Kind,
            {AccessBits},
            ObjectBegin + Offset,
            Size,
            Object,
            Variable,
            0,
            0},
           {hookReturnAddress(), Frame, Caller});
}

} // extern "C"

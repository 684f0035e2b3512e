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

static uint64_t sinkFor(abi::AccessInfo Access) {
  return reinterpret_cast<uint64_t>(
      Sinks[Access.Bits & abi::AccessInfo::Write]);
}

/// A narrow window also fails for good accesses, as deep in a huge buffer.
static bool argumentHoldsAllLanes(uint64_t Address, uint64_t Size,
                                  abi::AccessInfo Access) {
  abi::Range Safe = gpu::argument(Access.argument()).Safe;
  // No memory ends in the null page, so a small size cannot make that wrap.
  return Access.argument() &&
         !gpu::anyLane((Size >= abi::NullPageSize) | (Address < Safe.Begin) |
                       (Address > Safe.End - Size));
}

namespace {
/// One look-up, for some of a wave's lanes.
struct Turn {
  /// Those that stray from their argument go first.
  static Turn next(uint64_t Waiting, uint64_t Address, uint64_t Size,
                   abi::AccessInfo Access, uint32_t Reach) {
    uint64_t Strays = Waiting & gpu::ballot(strays(Address, Size, Access));
    uint32_t Leader = __builtin_ctzll(Strays ? Strays : Waiting);
    if (Strays)
      return {targetOfStray(Access), Leader, Strays};
    uint64_t Sought = gpu::readLane(Address, Leader);
    Target Found =
        TargetFinder<true>(Sought, gpu::readLane(Size, Leader), Access, Reach)
            .findGlobal();
    return {Found, Leader,
            Waiting & gpu::ballot(!((Address ^ Sought) >> Found.FreeBits))};
  }

  Target Found;
  uint32_t Leader;
  /// Those that would have found the same, as would any inside its object.
  uint64_t Lanes;
};
} // namespace

extern "C" {

[[gnu::noinline, gnu::flatten]] Verdict
__omptarget_asan_check(uint64_t Address, uint32_t AccessBits, uint32_t Reach,
                       uint32_t SizeLow, uint32_t SizeHigh, uint32_t Frame,
                       uint64_t Caller) {
  abi::AccessInfo Access = {AccessBits};
  uint64_t Size = uint64_t(SizeHigh) << 32 | SizeLow;
  if (argumentHoldsAllLanes(Address, Size, Access))
    return {Address, abi::NoMemory.Begin, abi::NoMemory.End};
  CallStack Stack = {hookReturnAddress(), Frame, Caller};
  AccessCheck Check(Address, Size, Access, Stack, Reach);
  if (!Check.allows())
    reportAs([&] { return Check.finding(); }, Stack);
  abi::Range Safe = Check.safeBounds();
  return {Check.allows() ? Address : sinkFor(Access), Safe.Begin, Safe.End};
}

/// A waterfall loop, so that what is looked up can stay in scalar registers.
[[gnu::noinline, gnu::flatten]] Verdict __omptarget_asan_scalar_check(
    uint64_t Address, uint32_t AccessBits, uint32_t Reach, uint32_t SizeLow,
    uint32_t SizeHigh, uint32_t Frame, uint64_t Caller) {
  abi::AccessInfo Access = {AccessBits};
  uint64_t Size = uint64_t(SizeHigh) << 32 | SizeLow;
  CallStack Stack = {hookReturnAddress(), Frame, Caller};
  abi::Range Safe = abi::NoMemory;
  if (!argumentHoldsAllLanes(Address, Size, Access) && gpu::checksAreOn()) {
    uint64_t Waiting = gpu::ballot(true);
    do {
      // Nothing that is derived from them is to be kept from turn to turn.
      Address = abi::anew(Address);
      Access.Bits = gpu::scalar(Access.Bits);
      Turn T = Turn::next(Waiting, Address, Size, Access, Reach);
      Address = abi::anew(Address);
      AccessCheck Check(Address, Size, Access, T.Found, Reach);
      uint64_t Served = gpu::ballot(Check.follow(T.Leader));
      Served &= Check.isInObject() ? Waiting : T.Lanes;
      Waiting = gpu::scalar(Waiting & ~Served);
      if (gpu::isAmong(Served) & !Check.allows()) {
        reportAs([&] { return Check.finding(); }, Stack, /*IsShared=*/true);
        Address = sinkFor(Access);
      }
      Safe = Check.safeBounds();
    } while (Waiting);
  }
  return {abi::anew(Address), Safe.Begin, Safe.End};
}

[[gnu::noinline, gnu::flatten]] void
__omptarget_asan_report(abi::Fault Kind, uint32_t AccessBits, uint64_t Offset,
                        uint64_t Size, uint64_t ObjectBegin,
                        uint64_t ObjectSize, uint64_t Variable, uint32_t Frame,
                        uint64_t Caller) {
  ObjectBegin = gpu::scalar(ObjectBegin);
  abi::Range Object = {ObjectBegin, ObjectBegin + ObjectSize};
  // Every lane of the wave comes here, also those that did no wrong.
  if (Size && !abi::Range{0, ObjectSize}.contains(Offset, Size))
    reportAs(
        [&] {
          return abi::Finding{Kind,
                              {AccessBits},
                              ObjectBegin + Offset,
                              Size,
                              Object,
                              Variable,
                              0,
                              0};
        },
        {hookReturnAddress(), Frame, Caller}, /*IsShared=*/true);
}

} // extern "C"

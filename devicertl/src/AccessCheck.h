//===- AccessCheck.h - Decide whether an access is good ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_DEVICERTL_ACCESSCHECK_H
#define OMPTARGET_ASAN_DEVICERTL_ACCESSCHECK_H

#include "Target.h"
#include "omptarget-asan/HostShadow.h"
#include "omptarget-asan/Poison.h"

namespace omptarget_asan {

/// Whether an access leaves the object of its kernel argument, if it has one.
/// That also catches an overflow that lands in another live buffer.
inline bool strays(uint64_t Address, uint64_t Size, abi::AccessInfo Access) {
  return (Access.argument() != 0) &
         !holds(gpu::argument(Access.argument()).Allowed, Address, Size);
}

inline Target targetOfStray(abi::AccessInfo Access) {
  return {gpu::argument(Access.argument()).Allowed,
          stateOf(abi::Fault::Overflow)};
}

/// Checks one access, whichever kind of memory it reaches.
class AccessCheck {
public:
  /// \p Reach is a set of abi::Reach.
  AccessCheck(uint64_t Address, uint64_t Size, abi::AccessInfo Access,
              const CallStack &Stack, uint32_t Reach = abi::ReachesAll)
      : Address(Address), Size(Size), Access(Access) {
    if (!gpu::checksAreOn())
      return;
    Found = targetOfStray(Access);
    if (!strays(Address, Size, Access))
      Found = TargetFinder<false>(Address, Size, Access, Reach).find(Stack);
    judge(Reach);
  }

  /// Of an access that is known to lead to \p Found.
  AccessCheck(uint64_t Address, uint64_t Size, abi::AccessInfo Access,
              const Target &Found, uint32_t Reach)
      : Address(Address), Size(Size), Access(Access), Found(Found) {
    judge(Reach);
  }

  /// Takes the verdict of the lane \p Leader, which has the same target.
  /// Returns whether that was this lane's own.
  bool follow(uint32_t Leader) {
    uint32_t Own = Found.State;
    Found.State = gpu::readLane(Own, Leader);
    IsShared = true;
    // LLVM would go on with the one of two equals that is in a vector register.
    return !abi::afresh(Own ^ Found.State);
  }

  bool allows() const { return !Size | !(state() & Target::IsForbidden); }

  /// Whether it lies in the very object that was found, and may.
  bool isInObject() const {
    return !(Found.State & Target::IsForbidden) &&
           Found.State != stateOf(abi::Fault::Unknown);
  }

  /// Bounds that the caller may remember.
  abi::Range safeBounds() const {
    bool IsSafe = Found.State & Target::Lasts;
    return {IsSafe ? Found.Object.Begin : abi::NoMemory.Begin,
            IsSafe ? Found.Object.End : abi::NoMemory.End};
  }

  /// What is wrong, if the access is not allowed.
  abi::Finding finding() const {
    uint32_t State = state();
    return {abi::Fault(State & Target::KindMask),
            Access,
            Address,
            Size,
            Found.Object,
            Found.Variable | State >> Target::NameShift,
            0,
            0};
  }

private:
  uint32_t state() const {
    return IsShared ? gpu::anewScalar(Found.State) : abi::anew(Found.State);
  }

  void judge(uint32_t Reach) {
    bool AsksHost = (Reach & abi::ReachesHost) &&
                    Found.State == stateOf(abi::Fault::HostPoison);
    bool IsInside = holds(Found.Object, Address, Size);
    Found.State =
        abi::afresh(Found.State | (IsInside ? 0 : Target::IsForbidden));
    if (Found.Poison &&
        ((Size != 0) & !(abi::anew(Found.State) & Target::IsForbidden)) &&
        abi::PoisonMap(Found.Poison, Found.Object).isPoisoned(Address, Size))
      Found.State ^= stateOf(abi::Fault::Overflow) ^
                     stateOf(abi::Fault::Poisoned, Target::IsForbidden);
    abi::HostShadow Host(gpu::extensions().HostShadow);
    if (AsksHost &&
        (Host.covers(Address) & (Size <= abi::HostShadow::Top - Address)) &&
        !Host.isPoisoned(Address, Size))
      Found.State = stateOf(abi::Fault::Unknown);
  }

  uint64_t Address;
  uint64_t Size;
  abi::AccessInfo Access;
  Target Found = {abi::AllMemory, stateOf(abi::Fault::Unknown)};
  bool IsShared = false;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_DEVICERTL_ACCESSCHECK_H

//===- AMDGPU.h - All that the hooks know of the GPU ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_DEVICERTL_AMDGPU_H
#define OMPTARGET_ASAN_DEVICERTL_AMDGPU_H

#include "omptarget-asan/Launch.h"

/// See abi::HasLaunchName. A hook that a file may call must test this before it
/// reads launch().
extern "C" {
// NOLINTNEXTLINE(misc-definitions-in-headers): it is weak.
[[gnu::weak]] bool __omptarget_asan_has_launch = false;
}

namespace omptarget_asan::gpu {

using FlatPtr = const void __attribute__((address_space(0))) *;
template <typename T> using PrivatePtr = T __attribute__((address_space(5))) *;

template <typename T> const T &implicitArgument(uint32_t Offset) {
  using BytePtr = const char __attribute__((address_space(4))) *;
  return *(const T *)((BytePtr)__builtin_amdgcn_implicitarg_ptr() + Offset);
}

inline const abi::Launch &launch() {
  return implicitArgument<abi::Launch>(abi::Launch::Offset);
}

inline const abi::Extensions &extensions() {
  return implicitArgument<abi::Extensions>(abi::Extensions::Offset);
}

/// The shadow would tell as well, but would then stay in scalar registers.
inline bool checksAreOn() { return launch().Queue; }

/// \p Number counts from 1. With 0 it gives bytes that can be read, but mean
/// nothing.
inline const abi::ArgumentInfo &argument(uint32_t Number) {
  constexpr uint32_t Size = sizeof(abi::ArgumentInfo);
  return implicitArgument<abi::ArgumentInfo>(abi::ArgumentInfo::Offset - Size +
                                             Number * Size);
}

/// Both count through all dimensions, of which only an ompx_bare kernel has
/// several. The implicit arguments begin with three counts of teams and three
/// of threads.
inline uint32_t team() {
  return __builtin_amdgcn_workgroup_id_x() +
         implicitArgument<uint32_t>(0) *
             (__builtin_amdgcn_workgroup_id_y() +
              implicitArgument<uint32_t>(4) *
                  __builtin_amdgcn_workgroup_id_z());
}
inline uint32_t thread() {
  return __builtin_amdgcn_workitem_id_x() +
         implicitArgument<uint16_t>(12) *
             (__builtin_amdgcn_workitem_id_y() +
              implicitArgument<uint16_t>(14) *
                  __builtin_amdgcn_workitem_id_z());
}

/// A bit for each lane, in a wave of either size.
uint64_t ballot(bool Condition) asm("llvm.amdgcn.ballot.i64");
inline bool anyLane(bool Condition) { return ballot(Condition); }
/// Whether this lane's bit is set.
inline bool isAmong(uint64_t Lanes) {
  uint32_t Own = __builtin_amdgcn_mbcnt_hi(
      ~0U, __builtin_amdgcn_mbcnt_lo(~0U, abi::anew(0U)));
  return Lanes >> Own & 1;
}
inline uint32_t readLane(uint32_t Value, uint32_t Lane) {
  return __builtin_amdgcn_readlane(Value, Lane);
}
inline uint64_t readLane(uint64_t Value, uint32_t Lane) {
  uint32_t Low = readLane(uint32_t(Value), Lane);
  uint32_t High = readLane(uint32_t(Value >> 32), Lane);
  return uint64_t(High) << 32 | Low;
}
/// \p Value, which all lanes share, in scalar registers.
inline uint32_t scalar(uint32_t Value) {
  return __builtin_amdgcn_readfirstlane(abi::anew(Value));
}
inline uint64_t scalar(uint64_t Value) {
  return uint64_t(scalar(uint32_t(Value >> 32))) << 32 |
         scalar(uint32_t(Value));
}
/// As abi::anew(), for a \p Value that is in scalar registers.
template <typename T> T anewScalar(T Value) {
  asm volatile("" : "+s"(Value));
  return Value;
}
[[noreturn]] inline void endWave() { __builtin_amdgcn_endpgm(); }

/// Whether a flat address lies in the LDS or the private window. Its low 32
/// bits are then the offset.
inline bool isLDS(uint64_t Address) {
  return __builtin_amdgcn_is_shared(reinterpret_cast<FlatPtr>(Address));
}
inline bool isPrivate(uint64_t Address) {
  return __builtin_amdgcn_is_private(reinterpret_cast<FlatPtr>(Address));
}

template <typename T> PrivatePtr<const T> privateAt(uint32_t Offset) {
  return reinterpret_cast<PrivatePtr<const T>>(Offset);
}

} // namespace omptarget_asan::gpu

#endif // OMPTARGET_ASAN_DEVICERTL_AMDGPU_H

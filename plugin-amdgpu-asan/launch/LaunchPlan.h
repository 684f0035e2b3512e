//===- LaunchPlan.h - What a kernel is given at launch ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_LAUNCH_LAUNCHPLAN_H
#define OMPTARGET_ASAN_LAUNCH_LAUNCHPLAN_H

#include "omptarget-asan/Data.h"
#include "omptarget-asan/Launch.h"
#include "program/TargetRegion.h"
#include <array>
#include <optional>

namespace omptarget_asan {

/// A launch as libomptarget would make it.
struct LaunchRequest {
  TargetRegion Region;
  uint64_t NumTeams;
  uint32_t DynamicLDSSize;
  /// The private memory that the code generator knows the kernel to need.
  uint32_t FixedStackSize;
  /// What it gets instead, if the kernel's need has no bound.
  std::optional<uint64_t> DynamicStackSize;
  /// How far the device lets that grow.
  uint64_t MaxStackSize;
  uint32_t NumThreads;
  bool AllowUnknown = false;
};

struct LaunchPlan {
  abi::Launch Header = {};
  uint32_t HostShadow = 0;
  uint32_t SiteSalt = 0;
  llvm::SmallVector<abi::ArgumentInfo> Arguments;
  /// A guess at each of the kernel's fields.
  llvm::SmallVector<BoundedPointer, 0> Fields;
  abi::data::Doubt DataDoubt = abi::data::Doubt::None;
  /// The block of each family of checks, or nothing.
  std::array<llvm::SmallVector<char, 0>, abi::Extensions::MaxFamilies> Blocks;

  /// Appends \p Object to the block of \p Family.
  template <typename T> void extend(abi::Family Family, const T &Object) {
    static_assert(std::is_trivially_copyable_v<T>);
    const char *Bytes = reinterpret_cast<const char *>(&Object);
    Blocks[size_t(Family)].append(Bytes, Bytes + sizeof(T));
  }
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_LAUNCH_LAUNCHPLAN_H

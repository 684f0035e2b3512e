//===- CheckedDevice.h - What checked kernels need on a GPU -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_LAUNCH_CHECKEDDEVICE_H
#define OMPTARGET_ASAN_LAUNCH_CHECKEDDEVICE_H

#include "memory/ShadowTable.h"
#include "omptarget-asan/Launch.h"
#include "program/Image.h"
#include "program/TargetRegion.h"
#include "queue/FaultQueue.h"
#include <deque>

namespace omptarget_asan {

class AllocationMap;

/// A launch as libomptarget would make it.
struct LaunchRequest {
  TargetRegion Region;
  uint64_t NumTeams;
  uint32_t DynamicLDSSize;
  /// The private memory that the code generator knows the kernel to need.
  uint32_t FixedStackSize;
  /// What it gets instead, if the kernel's need has no bound.
  std::optional<uint64_t> DynamicStackSize;
  bool AllowUnknown;
};

struct LaunchPlan {
  abi::Launch Header = {};
  llvm::SmallVector<abi::ArgumentInfo> Arguments;
  /// Safe bounds for each of the kernel's fields.
  llvm::SmallVector<Range, 0> Fields;
};

class CheckedDevice {
public:
  explicit CheckedDevice(Device &D) : D(D), Shadow(D) {}

  Device &device() const { return D; }
  DeviceShadow &shadow() { return Shadow; }
  /// Null until a kernel has run with its checks on.
  FaultQueue *queue() const { return Queue.get(); }

  void addImage(std::unique_ptr<Image> I) { Images.push_back(std::move(I)); }
  auto images() const { return llvm::make_pointee_range(Images); }

  /// Creates the heap that all images share, unless the one that exists is
  /// enough for \p I. A plain build would have one of \p Size bytes.
  llvm::Error createHeap(const Image &I, uint64_t Size, AllocationMap &Map);

  /// What a kernel of \p I needs even with its checks off. The caller owns the
  /// header's team memory.
  llvm::Expected<LaunchPlan> plan(const Image &I, const LaunchRequest &Request);
  /// Turns the checks of \p Plan on, but for its arguments.
  llvm::Error enableChecks(LaunchPlan &Plan, const Image &I,
                           const LaunchRequest &Request,
                           const ShadowTable &Table);

  /// Null if that launch was long ago.
  const TargetRegion *findRegion(uint32_t LaunchId) const;

private:
  Device &D;
  DeviceShadow Shadow;
  std::unique_ptr<FaultQueue> Queue;
  std::vector<std::unique_ptr<Image>> Images;
  Range Heap = {};
  /// The latest launches; the last has the number LastLaunch.
  std::deque<TargetRegion> Regions;
  uint32_t LastLaunch = 0;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_LAUNCH_CHECKEDDEVICE_H

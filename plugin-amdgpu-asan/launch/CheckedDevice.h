//===- CheckedDevice.h - What checked kernels need on a GPU -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_LAUNCH_CHECKEDDEVICE_H
#define OMPTARGET_ASAN_LAUNCH_CHECKEDDEVICE_H

#include "launch/DeviceShadow.h"
#include "launch/LaunchPlan.h"
#include "program/Image.h"

namespace omptarget_asan {

class MappingModel;

/// How large a plain build's device heap would be, by who takes from it.
struct HeapSizes {
  uint64_t ForProgram, ForRuntimeAlone;
};

/// Its user lets one thread at a time call it.
class CheckedDevice {
public:
  explicit CheckedDevice(Device &D) : D(D), Shadow(D) {}

  Device &device() const { return D; }
  DeviceShadow &shadow() { return Shadow; }

  void addImage(std::unique_ptr<Image> I) { Images.push_back(std::move(I)); }

  /// Creates the heap that all images share, unless the one that exists is
  /// enough for \p I.
  llvm::Error createHeap(const Image &I, HeapSizes Plain, MappingModel &Model);

  /// What a kernel of \p I needs even with its checks off. The caller owns the
  /// header's team memory.
  llvm::Expected<LaunchPlan> plan(const Image &I, const LaunchRequest &Request);

private:
  Device &D;
  DeviceShadow Shadow;
  std::vector<std::unique_ptr<Image>> Images;
  Range Heap = {};
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_LAUNCH_CHECKEDDEVICE_H

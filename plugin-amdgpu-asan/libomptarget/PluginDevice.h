//===- PluginDevice.h - A plugin's device, as ours --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_LIBOMPTARGET_PLUGINDEVICE_H
#define OMPTARGET_ASAN_LIBOMPTARGET_PLUGINDEVICE_H

#include "Device.h"
#include "PluginInterface.h"
#include "llvm/ADT/DenseMap.h"
#include <atomic>

namespace omptarget_asan {

class Image;

inline uint64_t addressOf(const void *Pointer) {
  return reinterpret_cast<uint64_t>(Pointer);
}

Xnack xnackOf(uint64_t Agent);

/// Uses only operations that the plugin itself performs on a GPU.
class PluginDevice final : public Device {
public:
  using GenericDevice = llvm::omp::target::plugin::GenericDeviceTy;

  PluginDevice(GenericDevice &Generic, uint64_t Agent);
  ~PluginDevice() override;

  static bool hasAny();
  static llvm::SmallVector<uint64_t> agents();
  /// That of the device with the HSA handle \p Agent, or -1.
  static int numberOf(uint64_t Agent);

  int number() const override;
  Xnack xnack() const override { return XnackMode; }
  llvm::Expected<uint64_t> allocate(uint64_t Size, MemoryKind Kind) override;
  llvm::Error release(uint64_t Address, MemoryKind Kind) override;
  llvm::Error write(llvm::ArrayRef<Patch> Patches) override;
  llvm::Error read(uint64_t Address,
                   llvm::MutableArrayRef<char> Bytes) override;
  llvm::Error clear(Range Bytes) override;
  bool tryRead(uint64_t Address, llvm::MutableArrayRef<char> Bytes) override;
  std::optional<Range> findReachableMemory(uint64_t Address) override;

  void setImage(int32_t Id, const Image &I);
  const Image *findImage(int32_t Id);

  /// From the dispatch of a kernel until libomptarget has seen it end.
  std::atomic<uint64_t> LaunchesInFlight = 0;

private:
  GenericDevice &Generic;
  uint64_t Agent;
  const Xnack XnackMode = xnackOf(Agent);
  std::mutex Mutex;
  llvm::DenseMap<int32_t, const Image *> Images;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_LIBOMPTARGET_PLUGINDEVICE_H

//===- DeviceFiles.h - What the preloaded library calls ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_KFD_DEVICEFILES_H
#define SIMULATOR_KFD_DEVICEFILES_H

struct amdgpu_gpu_info;

namespace amdgpusim::kfd {

/// The calls that can fail return -1 and set errno.
class DeviceFiles {
public:
  /// Opens a device, or a file of the topology.
  virtual int open(const char *Path, int Flags) = 0;
  /// The size of a folder of the topology, whose entries are named from 0.
  virtual int countEntries(const char *Path) = 0;
  virtual bool isDevice(int File) = 0;
  virtual int control(unsigned long Request, void *Arguments) = 0;

  /// What libdrm would learn from a render node.
  virtual int renderNode() = 0;
  virtual const char *productName() = 0;
  virtual void describe(amdgpu_gpu_info &Gpu) = 0;

protected:
  ~DeviceFiles() = default;
};

/// The one symbol that the driver's library exports.
extern "C" [[gnu::visibility("default")]] DeviceFiles *amdgpuSimDeviceFiles();

} // namespace amdgpusim::kfd

#endif // SIMULATOR_KFD_DEVICEFILES_H

//===- Driver.h - One process's view of the kernel driver -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_KFD_DRIVER_H
#define SIMULATOR_KFD_DRIVER_H

#include "kfd/Queues.h"

namespace amdgpusim::kfd {

/// Thread-safe. Nothing destroys it, as kernels may run until the process ends.
class Driver {
public:
  static llvm::Expected<Driver *> create();

  /// Performs an ioctl.
  Status call(unsigned long Request, void *Arguments);

  const Config Options;
  const Architecture &Arch;
  const Topology Nodes;
  /// Stands for /dev/kfd and all the render nodes.
  const int File;

private:
  Driver(Config Settings, Statistics &Stats, int File, Pages Doorbells);

  Status checkGpu(uint32_t GpuId) const;
  Status getApertures(kfd_ioctl_get_process_apertures_new_args &Call) const;
  Status setXnack(kfd_ioctl_set_xnack_mode_args &Call) const;

  Buffers Memory;
  Events Interrupts;
  Scheduler Kernels;
  Queues Rings;
};

} // namespace amdgpusim::kfd

#endif // SIMULATOR_KFD_DRIVER_H

//===- Buffers.h - The memory that the driver gives to GPUs -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The runtime chooses each address. It maps the doorbells, and those buffers
// that the host may touch, from the device's file. That is a sparse file in
// memory, so mmap needs no help from us.
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_KFD_BUFFERS_H
#define SIMULATOR_KFD_BUFFERS_H

#include "common/Statistics.h"
#include "kfd/InstructionCache.h"
#include "kfd/Interface.h"
#include "kfd/Topology.h"
#include "memory/SvmRanges.h"

namespace amdgpusim::kfd {

/// Thread-safe.
class Buffers {
public:
  static constexpr unsigned DoorbellsPerDevice = 1024;

  /// \p File is empty.
  static llvm::Expected<Pages> setUpFile(int File);

  /// \p Doorbells is what setUpFile() returned.
  Buffers(const Architecture &Arch, const Topology &Nodes, Statistics &Stats,
          int File, Pages Doorbells);

  Status allocate(kfd_ioctl_alloc_memory_of_gpu_args &Call);
  Status free(uint64_t Handle);
  Status map(kfd_ioctl_map_memory_to_gpu_args &Call);
  Status unmap(kfd_ioctl_unmap_memory_from_gpu_args &Call);
  Status available(kfd_ioctl_get_available_memory_args &Call);

  /// Whether any of these addresses is a buffer's.
  bool overlaps(uint64_t Begin, uint64_t End);

  static uint64_t doorbellOffset(unsigned Device, unsigned Index) {
    return (Device * DoorbellsPerDevice + Index) * sizeof(uint64_t);
  }
  uint64_t &doorbell(uint64_t Offset) const {
    return *reinterpret_cast<uint64_t *>(Doorbells.data() + Offset);
  }

  PageTable Table;
  SvmRanges Svm{Table};
  InstructionCache Code;

private:
  struct Buffer {
    std::shared_ptr<const Mapping> Range;
    /// Set for VRAM.
    std::optional<unsigned> Owner;
    /// 0 unless it is in the file.
    uint64_t Offset = 0;
  };

  Status provideBytes(kfd_ioctl_alloc_memory_of_gpu_args &Call, unsigned Device,
                      Mapping &Range, Buffer &New);
  template <typename Arguments>
  Status changeAccess(Arguments &Call, bool Grants);

  const Architecture &Arch;
  const Topology &Nodes;
  Statistics &Stats;
  const int File;
  const Pages Doorbells;

  std::mutex Mutex;
  /// A buffer's handle is its address.
  std::map<uint64_t, Buffer> All;
  uint64_t NextOffset;
  uint64_t VramInUse[Config::MaxDevices] = {};
};

} // namespace amdgpusim::kfd

#endif // SIMULATOR_KFD_BUFFERS_H

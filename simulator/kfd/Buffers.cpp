//===- Buffers.cpp - The memory that the driver gives to GPUs -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "kfd/Buffers.h"

#include "common/Messages.h"

#include <fcntl.h>
#include <numeric>
#include <unistd.h>

using namespace llvm;

namespace amdgpusim::kfd {

Expected<Pages> Buffers::setUpFile(int File) {
  const uint64_t Size = doorbellOffset(Config::MaxDevices, 0);
  if (::ftruncate(File, Size) != 0)
    return errorCodeToError(errnoAsErrorCode());
  return Pages::share(File, 0, Size);
}

Buffers::Buffers(const Architecture &Arch, const Topology &Nodes,
                 Statistics &Stats, int File, Pages Bells)
    : Code(Arch, Table), Arch(Arch), Nodes(Nodes), Stats(Stats), File(File),
      Doorbells(std::move(Bells)), NextOffset(Doorbells.size()) {}

Status Buffers::provideBytes(kfd_ioctl_alloc_memory_of_gpu_args &Call,
                             unsigned Device, Mapping &Range, Buffer &New) {
  if (Call.flags & KFD_IOC_ALLOC_MEM_FLAGS_USERPTR) {
    Range.Data = reinterpret_cast<char *>(Call.mmap_offset);
    return isMappedOnHost(Call.mmap_offset, Call.size) ? 0 : EFAULT;
  }
  if (Call.flags & KFD_IOC_ALLOC_MEM_FLAGS_DOORBELL) {
    Call.mmap_offset = doorbellOffset(Device, 0);
    Range.Data = Doorbells.data() + Call.mmap_offset;
    return Call.size == doorbellOffset(1, 0) ? 0 : EINVAL;
  }

  if (Call.flags & KFD_IOC_ALLOC_MEM_FLAGS_VRAM) {
    if (Call.size > Arch.MemoryBytes - VramInUse[Device])
      return ENOMEM;
    New.Owner = Device;
  }
  // The runtime maps all VRAM, and what is not public with no access.
  Call.mmap_offset = NextOffset;
  if (!New.Owner || (Call.flags & KFD_IOC_ALLOC_MEM_FLAGS_PUBLIC)) {
    if (::ftruncate(File, NextOffset + Call.size) != 0)
      return ENOMEM;
    New.Offset = std::exchange(NextOffset, NextOffset + Call.size);
  }
  if (errorToBool((New.Offset ? Pages::share(File, New.Offset, Call.size)
                              : Pages::allocate(Call.size))
                      .moveInto(Range.Backing)))
    return ENOMEM;
  Range.Data = Range.Backing.data();
  if (New.Owner)
    dirtyStart(Range.Data, Range.Size);
  return 0;
}

Status Buffers::allocate(kfd_ioctl_alloc_memory_of_gpu_args &Call) {
  if (!Call.va_addr) {
    printError("buffers with no address are not simulated");
    return EINVAL;
  }
  std::optional<unsigned> Device = Nodes.deviceOf(Call.gpu_id);
  Call.size = alignTo(Call.size, PageSize);
  const uint64_t End = Call.va_addr + Call.size;
  if (!Device || Call.va_addr % PageSize || End <= Call.va_addr)
    return EINVAL;
  if (overlaps(Call.va_addr, End))
    return EADDRINUSE;
  // The runtime has just mapped these addresses, so they were free.
  Svm.forget(Call.va_addr, End);

  auto Range = std::make_shared<Mapping>();
  Range->Address = Call.handle = Call.va_addr;
  Range->Size = Call.size;
  Range->IsSystem = !(Call.flags & KFD_IOC_ALLOC_MEM_FLAGS_VRAM);
  Range->IsReadOnly = !(Call.flags & KFD_IOC_ALLOC_MEM_FLAGS_WRITABLE);
  Range->IsExecutable = Call.flags & KFD_IOC_ALLOC_MEM_FLAGS_EXECUTABLE;
  Buffer New = {Range, std::nullopt};

  std::lock_guard Lock(Mutex);
  if (Status Failure = provideBytes(Call, *Device, *Range, New))
    return Failure;
  if (New.Owner) {
    VramInUse[*Device] += Call.size;
    Stats.noteDeviceBytes(std::accumulate(std::begin(VramInUse),
                                          std::end(VramInUse), uint64_t()));
  }
  Table.map(std::move(Range), /*Devices=*/0);
  All[Call.handle] = std::move(New);
  return 0;
}

Status Buffers::free(uint64_t Handle) {
  std::lock_guard Lock(Mutex);
  auto Found = All.find(Handle);
  if (Found == All.end())
    return EINVAL;
  if (Table.access(Handle))
    return EBUSY;
  const Buffer &Freed = Found->second;
  Table.unmap(Handle);
  Code.invalidate(*Freed.Range);
  if (Freed.Owner)
    VramInUse[*Freed.Owner] -= Freed.Range->Size;
  if (Freed.Offset)
    ::fallocate(File, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, Freed.Offset,
                Freed.Range->Size);
  All.erase(Found);
  return 0;
}

template <typename Arguments>
Status Buffers::changeAccess(Arguments &Call, bool Grants) {
  DeviceSet Named = 0;
  for (uint32_t GpuId :
       ArrayRef(reinterpret_cast<const uint32_t *>(Call.device_ids_array_ptr),
                Call.n_devices)) {
    std::optional<unsigned> Device = Nodes.deviceOf(GpuId);
    if (!Device)
      return EINVAL;
    Named |= DeviceSet(1) << *Device;
  }
  std::lock_guard Lock(Mutex);
  if (!Named || !All.count(Call.handle))
    return EINVAL;
  DeviceSet Before = Table.access(Call.handle);
  Table.setAccess(Call.handle, Grants ? Before | Named : Before & ~Named);
  Call.n_success = Call.n_devices;
  return 0;
}

Status Buffers::map(kfd_ioctl_map_memory_to_gpu_args &Call) {
  return changeAccess(Call, /*Grants=*/true);
}

Status Buffers::unmap(kfd_ioctl_unmap_memory_from_gpu_args &Call) {
  return changeAccess(Call, /*Grants=*/false);
}

Status Buffers::available(kfd_ioctl_get_available_memory_args &Call) {
  std::optional<unsigned> Device = Nodes.deviceOf(Call.gpu_id);
  if (!Device)
    return EINVAL;
  std::lock_guard Lock(Mutex);
  Call.available = Arch.MemoryBytes - VramInUse[*Device];
  return 0;
}

bool Buffers::overlaps(uint64_t Begin, uint64_t End) {
  std::lock_guard Lock(Mutex);
  auto Next = All.lower_bound(End);
  if (Next == All.begin())
    return false;
  const Mapping &Last = *std::prev(Next)->second.Range;
  return Last.Address + Last.Size > Begin;
}

} // namespace amdgpusim::kfd

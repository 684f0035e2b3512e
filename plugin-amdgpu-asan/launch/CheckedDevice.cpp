//===- CheckedDevice.cpp - What checked kernels need on a GPU -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CheckedDevice.h"
#include "mapping/MappingModel.h"
#include "omptarget-asan/Heap.h"

using namespace llvm;
using namespace omptarget_asan;

static constexpr uint64_t RuntimeHeapMargin = 16 << 20;

Error CheckedDevice::createHeap(const Image &I, HeapSizes Plain,
                                MappingModel &Model) {
  // Redzones and the quarantine must not take the room of a program's malloc.
  // The runtime needs little more, as it frees what a plain build would keep.
  uint64_t Size = I.uses(abi::ImageInfo::OnlyRuntimeAllocates)
                      ? Plain.ForRuntimeAlone +
                            std::min(Plain.ForRuntimeAlone, RuntimeHeapMargin)
                      : 2 * Plain.ForProgram;
  constexpr uint64_t Pools = abi::Heap::PoolBytes;
  Size = alignTo(
      Pools + std::clamp<uint64_t>(Size, 1 << 20, abi::Heap::MaxSize - Pools),
      4096);
  // A smaller one holds nothing that outlives its kernel, so it can be left.
  if (Size <= Heap.size())
    return Error::success();

  uint64_t HeaderSize = abi::Heap::headerSize(Size);
  static_assert(offsetof(abi::Heap, Carved) == 2 * sizeof(uint64_t));
  Expected<uint64_t> Begin =
      D.allocateInitialized(Size, HeaderSize, {Size, Size / 64, HeaderSize});
  if (!Begin)
    return createStringError(
        "cannot allocate the device heap; lower LIBOMPTARGET_HEAP_SIZE: " +
        toString(Begin.takeError()));

  Allocation A;
  A.Block = A.Object = Heap = {*Begin, *Begin + Size};
  A.Use = Allocation::Purpose::DeviceHeap;
  A.Owner = &D;
  Model.lock()->Map.insert(A);
  return Error::success();
}

Expected<LaunchPlan> CheckedDevice::plan(const Image &I,
                                         const LaunchRequest &Request) {
  // The kernel that runs constructors is made too late to have an entry.
  Image::Kernel Kernel =
      I.findKernel(Request.Region.KernelName).value_or(Image::Kernel{});

  LaunchPlan Plan;
  Plan.Arguments.assign(Request.Region.Arguments.size(),
                        {abi::AllMemory, abi::AllMemory});
  Plan.Fields.assign(I.fieldsOf(Request.Region.KernelName).size(),
                     {0, abi::AllMemory});
  abi::Launch &Header = Plan.Header;
  Header.Heap = Heap.Begin;
  Header.LDSLayout = Kernel.LDSLayout;
  Header.DynamicLDSSize = Request.DynamicLDSSize;

  Header.StackSize = Request.FixedStackSize;
  Header.StackLimit = UINT32_MAX;
  if (Request.DynamicStackSize) {
    // Our frames are larger than the program's own, which must still fit.
    uint64_t Wanted =
        alignTo(2 * *Request.DynamicStackSize + Request.FixedStackSize +
                    Kernel.Info.StackReserve,
                16);
    Header.StackSize = std::min(
        Wanted, std::max(Request.MaxStackSize, *Request.DynamicStackSize));
  }

  if (Kernel.Info.UsesTeamMemory) {
    // With a redzone after the dynamic part.
    Header.TeamMemorySize =
        alignTo(Kernel.Info.LDS.Size + Request.DynamicLDSSize + 256, 256);
    if (Error E = D.allocate(Request.NumTeams * Header.TeamMemorySize,
                             MemoryKind::Device)
                      .moveInto(Header.TeamMemory))
      return E;
  }
  return Plan;
}

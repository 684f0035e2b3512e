//===- InitialState.cpp - The registers that a wave starts with -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// See "Initial Kernel Execution State" in LLVM's AMDGPUUsage.
//
//===----------------------------------------------------------------------===//

#include "execute/InitialState.h"

#include "llvm/Support/MathExtras.h"

#include <numeric>

using namespace llvm;
using namespace llvm::amdhsa;

namespace amdgpusim {

static uint32_t field(uint32_t Register, int32_t Mask) {
  return (Register & Mask) >> countr_zero(uint32_t(Mask));
}

unsigned allocatedVgprs(const kernel_descriptor_t &Kernel,
                        const Architecture &Arch) {
  if (Arch.isRdna() || Arch.Kind == Family::Cdna1)
    return (Arch.WaveSize == 32 ? 8 : 4) *
           (1 + field(Kernel.compute_pgm_rsrc1,
                      COMPUTE_PGM_RSRC1_GRANULATED_WORKITEM_VGPR_COUNT));
  return 4 * (1 + field(Kernel.compute_pgm_rsrc3,
                        COMPUTE_PGM_RSRC3_GFX90A_ACCUM_OFFSET));
}

static void setUserSgprs(Wave &W, const Dispatch &Launch) {
  const uint32_t Wanted = Launch.Kernel->Kernel->kernel_code_properties;
  unsigned Next = 0;
  auto PushPair = [&](uint64_t Value) {
    W.setPair(Next, Value);
    Next += 2;
  };
  // The kernel adds the wave's offset to this.
  const uint64_t QueueScratch = alignDown(W.ScratchAddress, uint64_t(1) << 32);

  if (Wanted & KERNEL_CODE_PROPERTY_ENABLE_SGPR_PRIVATE_SEGMENT_BUFFER) {
    constexpr uint64_t SwizzleEnable = uint64_t(1) << 63;
    const uint32_t AddLaneWithWaveStride = (W.Lanes == 64 ? 7 : 6) << 21;
    PushPair(QueueScratch | SwizzleEnable);
    PushPair(Make_64(AddLaneWithWaveStride, /*Low=*/UINT32_MAX));
  }
  if (Wanted & KERNEL_CODE_PROPERTY_ENABLE_SGPR_DISPATCH_PTR)
    PushPair(Launch.PacketAddress);
  if (Wanted & KERNEL_CODE_PROPERTY_ENABLE_SGPR_QUEUE_PTR)
    PushPair(Launch.QueueAddress);
  if (Wanted & KERNEL_CODE_PROPERTY_ENABLE_SGPR_KERNARG_SEGMENT_PTR)
    PushPair(Launch.KernargAddress);
  if (Wanted & KERNEL_CODE_PROPERTY_ENABLE_SGPR_DISPATCH_ID)
    PushPair(Launch.PacketIndex);
  if (Wanted & KERNEL_CODE_PROPERTY_ENABLE_SGPR_FLAT_SCRATCH_INIT)
    PushPair(QueueScratch);
  if (Wanted & KERNEL_CODE_PROPERTY_ENABLE_SGPR_PRIVATE_SEGMENT_SIZE)
    W.S[Next++] = Launch.ScratchBytesPerLane;
  copy(Launch.PreloadedArguments, W.S + Next);
}

/// RDNA4 has the wave's position in trap registers, and in no others.
static void setTrapRegisters(Wave &W, uint32_t Wanted, const WavePosition &At) {
  uint32_t *Ttmp = W.S + sgpr::Ttmp;
  Ttmp[7] = uint16_t(At.GroupId[1]);
  if (Wanted & COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_ID_Z)
    Ttmp[7] |= At.GroupId[2] << 16;
  Ttmp[8] = (Junk & ~(31U << 25)) | At.Index << 25;
  Ttmp[9] = At.GroupId[0];
}

static void setSystemSgprs(Wave &W, uint32_t Wanted, const WavePosition &At) {
  // Each LLVM has its own name for this field.
  constexpr int32_t UserSgprCount = 0x1f << 1;
  unsigned Next = field(Wanted, UserSgprCount);
  if (W.Arch->Kind == Family::Rdna4)
    setTrapRegisters(W, Wanted, At);
  else
    for (unsigned D = 0; D < 3; ++D)
      if (Wanted & COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_ID_X << D)
        W.S[Next++] = At.GroupId[D];
  if (Wanted & COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_INFO)
    W.S[Next++] = uint32_t(At.Index == 0) << 31 | At.WavesInGroup;

  if (!(Wanted & COMPUTE_PGM_RSRC2_ENABLE_PRIVATE_SEGMENT))
    W.ScratchBytesPerLane = 0;
  else if (W.Arch->hasArchitectedScratch())
    W.setPair(sgpr::FlatScratch, W.ScratchAddress);
  else
    W.S[Next] = Lo_32(W.ScratchAddress);
}

/// v0 holds the work-item's coordinates in ten bits each, or v0 to v2 one each.
static void setWorkItems(Wave &W, uint32_t Wanted, const WavePosition &At) {
  const auto [SizeX, SizeY, SizeZ] = At.GroupSize;
  const unsigned First = At.Index * W.Lanes;
  const unsigned Active = std::min(W.Lanes, SizeX * SizeY * SizeZ - First);
  W.setPair(sgpr::Exec, maskTrailingOnes<uint64_t>(Active));

  uint32_t *Ids = W.row(0);
  const bool IsPacked = W.Arch->packsWorkItemIds();
  if (IsPacked && SizeY * SizeZ == 1)
    return std::iota(Ids, Ids + Active, First);
  unsigned Dimensions =
      1 + field(Wanted, COMPUTE_PGM_RSRC2_ENABLE_VGPR_WORKITEM_ID);
  for (unsigned Lane = 0; Lane < Active; ++Lane) {
    unsigned Item = First + Lane, Row = Item / SizeX;
    const Dim3 Id = {Item % SizeX, Row % SizeY, Row / SizeY};
    Ids[Lane] = Id[0];
    for (unsigned D = 1; D < std::min(Dimensions, 3U); ++D) {
      if (IsPacked)
        Ids[Lane] |= Id[D] << 10 * D;
      else
        W.row(D)[Lane] = Id[D];
    }
  }
}

static uint32_t initialMode(uint32_t Resources, const Architecture &Arch) {
  constexpr int32_t FloatModes = COMPUTE_PGM_RSRC1_FLOAT_ROUND_MODE_32 |
                                 COMPUTE_PGM_RSRC1_FLOAT_ROUND_MODE_16_64 |
                                 COMPUTE_PGM_RSRC1_FLOAT_DENORM_MODE_32 |
                                 COMPUTE_PGM_RSRC1_FLOAT_DENORM_MODE_16_64;
  if (Arch.Kind == Family::Rdna4)
    return field(Resources, FloatModes);
  return field(Resources, FloatModes) |
         field(Resources, COMPUTE_PGM_RSRC1_GFX6_GFX11_ENABLE_DX10_CLAMP) << 8 |
         field(Resources, COMPUTE_PGM_RSRC1_GFX6_GFX11_ENABLE_IEEE_MODE) << 9;
}

void setInitialState(Wave &W, const Dispatch &Launch, const WavePosition &At) {
  const kernel_descriptor_t &Kernel = *Launch.Kernel->Kernel;
  std::fill(W.S, W.S + sgpr::Scc, Junk);
  std::fill(W.S + sgpr::Scc, W.S + sgpr::Count, 0);
  setUserSgprs(W, Launch);
  setSystemSgprs(W, Kernel.compute_pgm_rsrc2, At);
  setWorkItems(W, Kernel.compute_pgm_rsrc2, At);
  W.Mode = initialMode(Kernel.compute_pgm_rsrc1, *W.Arch);
  W.Pc = Launch.Kernel->Address + Kernel.kernel_code_entry_byte_offset;
  // The code starts with loads for firmware that cannot preload arguments.
  constexpr uint64_t FallbackBytes = 256;
  if (!Launch.PreloadedArguments.empty())
    W.Pc += FallbackBytes;
  W.State = WaveState::Running;
}

} // namespace amdgpusim

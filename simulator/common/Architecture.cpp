//===- Architecture.cpp - The GPUs that can be simulated ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "common/Architecture.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/ELF.h"

#include <chrono>

using namespace llvm;

namespace amdgpusim {

static constexpr uint64_t GiB = uint64_t(1) << 30;

// gfx1100 has its apertures the other way round, to expose code that assumes
// where they are.
static constexpr Architecture Known[] = {
    {"gfx90a", "amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-", "",
     "Simulated AMD Instinct MI210", Family::Cdna2,
     ELF::EF_AMDGPU_MACH_AMDGCN_GFX90A, /*ChipId=*/0x740f, /*WaveSize=*/64,
     /*ComputeUnits=*/104, /*SimdsPerComputeUnit=*/4, /*ShaderEngines=*/8,
     /*Xccs=*/1, /*ClockMHz=*/1700, 64 * GiB, /*ScratchGranule=*/1024,
     /*LdsAperture=*/0x10000,
     /*ScratchAperture=*/0x20000},
    {"gfx942", "amdgcn-amd-amdhsa--gfx942:sramecc+:xnack-",
     "amdgcn-amd-amdhsa--gfx9-4-generic:sramecc+:xnack-",
     "Simulated AMD Instinct MI300X", Family::Cdna3,
     ELF::EF_AMDGPU_MACH_AMDGCN_GFX942, /*ChipId=*/0x74a1, /*WaveSize=*/64,
     /*ComputeUnits=*/304, /*SimdsPerComputeUnit=*/4, /*ShaderEngines=*/32,
     /*Xccs=*/8, /*ClockMHz=*/2100, 192 * GiB, /*ScratchGranule=*/1024,
     /*LdsAperture=*/0x10000,
     /*ScratchAperture=*/0x20000},
    {"gfx1100", "amdgcn-amd-amdhsa--gfx1100",
     "amdgcn-amd-amdhsa--gfx11-generic", "Simulated AMD Radeon RX 7900 XTX",
     Family::Rdna3, ELF::EF_AMDGPU_MACH_AMDGCN_GFX1100, /*ChipId=*/0x744c,
     /*WaveSize=*/32,
     /*ComputeUnits=*/96, /*SimdsPerComputeUnit=*/2, /*ShaderEngines=*/6,
     /*Xccs=*/1, /*ClockMHz=*/2500, 24 * GiB, /*ScratchGranule=*/256,
     /*LdsAperture=*/0x20000,
     /*ScratchAperture=*/0x10000},
};

ArrayRef<Architecture> architectures() { return Known; }

Expected<const Architecture &> findArchitecture(StringRef Name) {
  SmallVector<StringRef> Names;
  for (const Architecture &Arch : Known) {
    if (Arch.Name == Name.split(':').first)
      return Arch;
    Names.push_back(Arch.Name);
  }
  return createStringError("cannot simulate '" + Name +
                           "'; the architectures are " + join(Names, ", "));
}

uint64_t timestamp() {
  using Ticks = std::chrono::duration<uint64_t, std::ratio<1, TimestampHz>>;
  auto Now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration_cast<Ticks>(Now).count();
}

} // namespace amdgpusim

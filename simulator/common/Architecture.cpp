//===- Architecture.cpp - The GPUs that can be simulated ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "common/Architecture.h"

#include "common/LlvmVersion.h"

#include "llvm/ADT/StringExtras.h"

#include <chrono>

using namespace llvm;

namespace amdgpusim {

static constexpr uint32_t KiB = 1024;
static constexpr uint64_t GiB = uint64_t(1) << 30;

// The ELF machine numbers are spelled out, as not every LLVM names them all.
// RDNA has its apertures the other way round, to expose code that assumes where
// they are.
// clang-format off
static constexpr Generation
  //                                                            Granule of    Scratch   Aperture of
  //       Family          Generic ISA        ELF  Wave SIMDs LDS       LDS  scratch a wave    LDS      scratch
  Cdna1 = {Family::Cdna1, "",                0,    64, 4,  64 * KiB,  512, 1024,  8387584, 0x10000, 0x20000},
  Cdna2 = {Family::Cdna2, "",                0,    64, 4,  64 * KiB,  512, 1024,  8387584, 0x10000, 0x20000},
  Cdna3 = {Family::Cdna3, "gfx9-4-generic",  0x5f, 64, 4,  64 * KiB,  512, 1024,  8387584, 0x10000, 0x20000},
  Cdna4 = {Family::Cdna4, "gfx9-4-generic",  0x5f, 64, 4, 160 * KiB, 1280, 1024,  8387584, 0x10000, 0x20000},
  Rdna2 = {Family::Rdna2, "gfx10-3-generic", 0x53, 32, 2,  64 * KiB,  512, 1024,  8387584, 0x20000, 0x10000},
  Rdna3 = {Family::Rdna3, "gfx11-generic",   0x54, 32, 2,  64 * KiB,  512,  256,  8387584, 0x20000, 0x10000},
  Rdna4 = {Family::Rdna4, "gfx12-generic",   0x59, 32, 2,  64 * KiB,  512,  256, 67106816, 0x20000, 0x10000};

static constexpr Architecture Known[] = {
  //      Name       Product              ELF   Chip    CUs  SEs XCCs MHz  Memory
  {Cdna1, "gfx908",  "Instinct MI100",     0x30, 0x738c, 120,  8, 1, 1502,  32 * GiB},
  {Cdna2, "gfx90a",  "Instinct MI210",     0x3f, 0x740f, 104,  8, 1, 1700,  64 * GiB},
  {Cdna3, "gfx942",  "Instinct MI300X",    0x4c, 0x74a1, 304, 32, 8, 2100, 192 * GiB},
  {Cdna4, "gfx950",  "Instinct MI355X",    0x4f, 0x75a3, 256, 32, 8, 2400, 288 * GiB},
  {Rdna2, "gfx1030", "Radeon RX 6900 XT",  0x36, 0x73bf,  80,  4, 1, 2250,  16 * GiB},
  {Rdna3, "gfx1100", "Radeon RX 7900 XTX", 0x41, 0x744c,  96,  6, 1, 2500,  24 * GiB},
  {Rdna3, "gfx1101", "Radeon RX 7800 XT",  0x46, 0x747e,  60,  3, 1, 2430,  16 * GiB},
  {Rdna3, "gfx1102", "Radeon RX 7600",     0x47, 0x7480,  32,  2, 1, 2655,   8 * GiB},
  {Rdna3, "gfx1151", "Radeon 8060S",       0x4a, 0x1586,  40,  2, 1, 2900,  32 * GiB},
  {Rdna4, "gfx1201", "Radeon RX 9070 XT",  0x4e, 0x7550,  64,  4, 1, 2970,  16 * GiB}};

// libomptarget knows it by its even chip number.
static constexpr Architecture Mi300a =
  {Cdna3, "gfx942",  "Instinct MI300A",    0x4c, 0x74a0, 228, 24, 6, 2100, 128 * GiB, true};
// clang-format on

std::string Architecture::isaName(StringRef Target, bool HasXnack) const {
  StringRef Features = HasXnack ? ":sramecc+:xnack+" : ":sramecc+:xnack-";
  return ("amdgcn-amd-amdhsa--" + Target + (isRdna() ? "" : Features)).str();
}

SmallVector<Architecture, 0> architectures() {
  return SmallVector<Architecture, 0>(make_filter_range(
      Known, [](const Architecture &Arch) { return canDecode(Arch.Kind); }));
}

Expected<const Architecture &> findArchitecture(StringRef Name) {
  for (const Architecture &Arch : Known) {
    if (Arch.Name != Name.split(':').first)
      continue;
    if (canDecode(Arch.Kind))
      return Arch;
    return createStringError("cannot simulate '" + Name + "', as LLVM " +
                             Twine(LlvmVersion) +
                             " cannot decode it; use a build on LLVM 22");
  }
  SmallVector<StringRef> Names;
  for (const Architecture &Arch : architectures())
    Names.push_back(Arch.Name);
  return createStringError("cannot simulate '" + Name +
                           "'; the architectures are " + join(Names, ", "));
}

Expected<const Architecture &> findApu(StringRef Name) {
  if (Name.split(':').first != Mi300a.Name)
    return createStringError("--apu needs " + Mi300a.Name + ", not '" + Name +
                             "'");
  return Mi300a;
}

uint64_t timestamp() {
  using Ticks = std::chrono::duration<uint64_t, std::ratio<1, TimestampHz>>;
  auto Now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration_cast<Ticks>(Now).count();
}

} // namespace amdgpusim

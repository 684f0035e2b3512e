//===- Architecture.h - The GPUs that can be simulated ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_COMMON_ARCHITECTURE_H
#define SIMULATOR_COMMON_ARCHITECTURE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <cstdint>

namespace amdgpusim {

enum class Family { Cdna2, Cdna3, Rdna3 };

/// An instruction set, with the dimensions of one real part that has it.
struct Architecture {
  llvm::StringLiteral Name;
  llvm::StringLiteral IsaName;
  /// The family's instruction set; empty if it belongs to none.
  llvm::StringLiteral GenericIsaName;
  llvm::StringLiteral ProductName;
  Family Kind;
  uint32_t ElfMachine;
  uint32_t ChipId;
  uint32_t WaveSize;
  uint32_t ComputeUnits;
  uint32_t SimdsPerComputeUnit;
  uint32_t ShaderEngines;
  /// The dies that the compute units are on.
  uint32_t Xccs;
  uint32_t ClockMHz;
  uint64_t MemoryBytes;
  /// A wave's scratch memory is a multiple of this many bytes.
  uint32_t ScratchGranule;
  /// The upper halves of the flat addresses that stand for LDS and scratch.
  uint32_t LdsAperture;
  uint32_t ScratchAperture;

  bool isRdna() const { return Kind == Family::Rdna3; }

  /// Whether the hardware, rather than the kernel's prologue, points a wave at
  /// its scratch memory.
  bool hasArchitectedScratch() const { return Kind != Family::Cdna2; }
};

constexpr uint32_t MaxWorkgroupSize = 1024;
constexpr uint32_t MaxLdsBytes = 64 * 1024;
constexpr uint32_t LdsGranule = 512;
constexpr uint64_t MaxScratchBytesPerWave = 8387584;
constexpr uint64_t ScratchPoolBytesPerXcc = uint64_t(4) << 30;
constexpr uint64_t TimestampHz = 100'000'000;

llvm::ArrayRef<Architecture> architectures();

/// Finds \p Name, ignoring target features such as ":xnack-".
llvm::Expected<const Architecture &> findArchitecture(llvm::StringRef Name);

/// The clock that the host and all devices share, in ticks of TimestampHz.
uint64_t timestamp();

} // namespace amdgpusim

#endif // SIMULATOR_COMMON_ARCHITECTURE_H

//===- Architecture.h - The GPUs that can be simulated ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_COMMON_ARCHITECTURE_H
#define SIMULATOR_COMMON_ARCHITECTURE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <cstdint>

namespace amdgpusim {

/// Each line of products is in the order of its generations.
enum class Family { Cdna1, Cdna2, Cdna3, Cdna4, Rdna2, Rdna3, Rdna4 };

/// What the GPUs of one family share.
struct Generation {
  Family Kind;
  /// The instruction set that all of them run; empty and 0 if there is none.
  llvm::StringLiteral GenericName;
  uint32_t GenericElfMachine;
  uint32_t WaveSize;
  uint32_t SimdsPerComputeUnit;
  uint32_t MaxLdsBytes;
  /// A workgroup's LDS and a wave's scratch memory are multiples of these.
  uint32_t LdsGranule;
  uint32_t ScratchGranule;
  uint32_t MaxScratchBytesPerWave;
  /// The upper halves of the flat addresses that stand for LDS and scratch.
  uint32_t LdsAperture;
  uint32_t ScratchAperture;

  bool isRdna() const { return Kind >= Family::Rdna2; }
  bool isCdna3OrLater() const { return Kind >= Family::Cdna3 && !isRdna(); }
  bool isRdna3OrLater() const { return Kind >= Family::Rdna3; }

  /// Whether the hardware, rather than the kernel's prologue, points a wave at
  /// its scratch memory.
  bool hasArchitectedScratch() const {
    return isCdna3OrLater() || isRdna3OrLater();
  }
  /// Whether a work-item's three coordinates share one register.
  bool packsWorkItemIds() const {
    return Kind != Family::Cdna1 && Kind != Family::Rdna2;
  }
};

/// An instruction set, with the dimensions of one real part that has it.
struct Architecture : Generation {
  llvm::StringLiteral Name;
  llvm::StringLiteral ProductName;
  uint32_t ElfMachine;
  uint32_t ChipId;
  uint32_t ComputeUnits;
  uint32_t ShaderEngines;
  /// The dies that the compute units are on.
  uint32_t Xccs;
  uint32_t ClockMHz;
  uint64_t MemoryBytes;
  /// Whether it shares its memory, and its coherence, with the CPU.
  bool IsApu = false;

  /// HSA's name for the instruction set \p Target on this part.
  std::string isaName(llvm::StringRef Target, bool HasXnack) const;
};

constexpr uint32_t MaxWorkgroupSize = 1024;
constexpr uint32_t WavesPerComputeUnit = 32;
/// What the runtime is told of the first two levels.
constexpr uint32_t CacheBytes[] = {16 << 10, 8 << 20};
constexpr uint32_t CacheLineBytes = 64;
constexpr uint64_t ScratchPoolBytesPerXcc = uint64_t(4) << 30;
constexpr uint64_t TimestampHz = 100'000'000;

/// Those that this LLVM can decode.
llvm::SmallVector<Architecture, 0> architectures();

/// Finds \p Name, ignoring target features such as ":xnack-".
llvm::Expected<const Architecture &> findArchitecture(llvm::StringRef Name);
/// The same, for the APU that has that instruction set.
llvm::Expected<const Architecture &> findApu(llvm::StringRef Name);

/// The clock that the host and all devices share, in ticks of TimestampHz.
uint64_t timestamp();

} // namespace amdgpusim

#endif // SIMULATOR_COMMON_ARCHITECTURE_H

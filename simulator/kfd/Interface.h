//===- Interface.h - The kernel driver's interface --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_KFD_INTERFACE_H
#define SIMULATOR_KFD_INTERFACE_H

#include <linux/kfd_ioctl.h>

#include <cerrno>
#include <cstdint>

namespace amdgpusim::kfd {

/// That of Linux 6.5. The next version adds the virtual-memory calls.
constexpr uint32_t InterfaceMinorVersion = 14;

/// Zero, or the errno of a call that failed.
using Status = int;

// The headers of Linux 6.1, which is Debian 12's, lack the rest.

constexpr unsigned RuntimeEnableCall = 0x25;
constexpr uint32_t DumpsCore = 0x80000000;

struct RuntimeEnableArguments {
  uint64_t LoadedCodeObjects;
  uint32_t Mode;
  uint32_t Capabilities;
};

/// The start of the memory to which a queue's waves would be saved.
struct SaveAreaHeader {
  uint32_t Layout[6];
  /// The value of the signal to which the queue's exceptions go.
  uint64_t ErrorPayload;
  uint32_t ErrorEvent;
};

/// Bit N - 1 of that value stands for exception N.
enum class Exception {
  WaveTrap = 2,
  IllegalInstruction = 4,
  ApertureViolation = 6,
  InvalidDimensions = 16,
  InvalidLdsSize = 17,
  InvalidCode = 18,
  UnsupportedPacket = 20,
  InvalidGroupSize = 21
};

} // namespace amdgpusim::kfd

#endif // SIMULATOR_KFD_INTERFACE_H

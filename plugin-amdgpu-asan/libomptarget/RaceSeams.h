//===- RaceSeams.h - Copies, for the race checks ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_LIBOMPTARGET_RACESEAMS_H
#define OMPTARGET_ASAN_LIBOMPTARGET_RACESEAMS_H

#include "Device.h"

namespace omptarget_asan::races {

/// The current directive or routine copies \p Size bytes on or with \p D.
void noteCopy(Device &D, uint64_t From, bool IsFromDevice, uint64_t To,
              bool IsToDevice, uint64_t Size);
/// It unmaps or frees the memory at the device's \p Address.
void noteRelease(Device &D, uint64_t Address);

} // namespace omptarget_asan::races

#endif // OMPTARGET_ASAN_LIBOMPTARGET_RACESEAMS_H

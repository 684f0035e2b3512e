//===- InitialState.h - The registers that a wave starts with ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_EXECUTE_INITIALSTATE_H
#define SIMULATOR_EXECUTE_INITIALSTATE_H

#include "execute/Dispatch.h"

namespace amdgpusim {

/// Where a wave is in its dispatch.
struct WavePosition {
  Dim3 GroupId;
  /// Less than the dispatch's, in a partial workgroup.
  Dim3 GroupSize;
  unsigned Index;
  unsigned WavesInGroup;
};

/// Sets the registers as the kernel's descriptor asks, and leaves junk in the
/// others. The wave's memory must already be in place.
void setInitialState(Wave &W, const Dispatch &Launch, const WavePosition &At);

/// How many VGPRs each wave of a kernel is given.
unsigned allocatedVgprs(const llvm::amdhsa::kernel_descriptor_t &Kernel,
                        const Architecture &Arch);

} // namespace amdgpusim

#endif // SIMULATOR_EXECUTE_INITIALSTATE_H

//===- Startup.h - What a process does to get its GPUs ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_LOADER_STARTUP_H
#define SIMULATOR_LOADER_STARTUP_H

#include "common/Config.h"
#include "common/Statistics.h"

namespace amdgpusim {

/// The launcher's settings, with the architecture filled in. If the process has
/// no code that tells it, this ends the process.
llvm::Expected<Config> readConfig();

/// Counts that are never destroyed, and are written when the process exits.
llvm::Expected<Statistics &> startStatistics(const Config &Options);

} // namespace amdgpusim

#endif // SIMULATOR_LOADER_STARTUP_H

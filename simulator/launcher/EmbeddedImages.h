//===- EmbeddedImages.h - Which GPUs a program was built for ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_LAUNCHER_EMBEDDEDIMAGES_H
#define SIMULATOR_LAUNCHER_EMBEDDEDIMAGES_H

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace amdgpusim {

/// The AMDGPU architectures of the offload images in \p Program or, if it has
/// none, in the shared libraries that it needs.
std::vector<std::string> findEmbeddedArchitectures(llvm::StringRef Program);

} // namespace amdgpusim

#endif // SIMULATOR_LAUNCHER_EMBEDDEDIMAGES_H

//===- EmbeddedImages.h - Which GPU a program was built for -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_LOADER_EMBEDDEDIMAGES_H
#define SIMULATOR_LOADER_EMBEDDEDIMAGES_H

#include "common/Config.h"

#include <string>

namespace amdgpusim {

/// An architecture that suits \p Options, and that this process has offload
/// images for: in the program and all its libraries, if there is such a one.
llvm::Expected<std::string> findEmbeddedArchitecture(const Config &Options);

} // namespace amdgpusim

#endif // SIMULATOR_LOADER_EMBEDDEDIMAGES_H

//===- SvmCall.h - The call for shared virtual memory -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_KFD_SVMCALL_H
#define SIMULATOR_KFD_SVMCALL_H

#include "kfd/Buffers.h"

namespace amdgpusim::kfd {

/// Sets or gets the attributes of some of the program's own pages.
Status callSvm(kfd_ioctl_svm_args &Call, Buffers &Memory,
               const Topology &Nodes);

} // namespace amdgpusim::kfd

#endif // SIMULATOR_KFD_SVMCALL_H

//===- Pipeline.h - The order of the passes ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_PIPELINE_H
#define OMPTARGET_ASAN_PASSES_PIPELINE_H

#include "llvm/Passes/PassBuilder.h"

namespace omptarget_asan {

/// Adds our passes to LLVM's pipelines for a file and for a link.
void extendPipelines(llvm::PassBuilder &PB);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PASSES_PIPELINE_H

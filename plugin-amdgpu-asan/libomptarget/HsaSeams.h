//===- HsaSeams.h - The HSA runtime, and its GPUs ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every line of hsa.patch leads here.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_LIBOMPTARGET_HSASEAMS_H
#define OMPTARGET_ASAN_LIBOMPTARGET_HSASEAMS_H

#include <cstdint>
#include <string>

namespace omptarget_asan::seam {

/// Loads the user's ROCr for good, and returns its path. Returns null if there
/// is none that can be used.
const char *openHsaRuntime();
void hsaInitReturned(bool Succeeded);

/// Says that no GPU can run the program, why, and what to do.
std::string explainMissingGPU();
/// Offload is mandatory, so libomptarget is about to end the program.
void lacksMandatoryDevice();

/// The most private memory that ROCr would give each thread of a dispatch.
uint64_t largestStack(uint64_t Agent, uint64_t NumTeams, uint32_t NumThreads);

} // namespace omptarget_asan::seam

namespace asan = omptarget_asan::seam;

#endif // OMPTARGET_ASAN_LIBOMPTARGET_HSASEAMS_H

//===- KernelFilter.h - The option that chooses target regions --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_LAUNCH_KERNELFILTER_H
#define OMPTARGET_ASAN_LAUNCH_KERNELFILTER_H

#include "Mutex.h"
#include "options/NamePattern.h"
#include "program/TargetRegion.h"
#include "llvm/ADT/StringMap.h"
#include <atomic>

namespace omptarget_asan {

class KernelFilter {
public:
  /// Without a \p Pattern it accepts all.
  explicit KernelFilter(std::optional<NamePattern> Pattern)
      : Pattern(std::move(Pattern)) {}

  bool accepts(const TargetRegion &Region);
  /// Whether it has been asked, and has always refused.
  bool hasRefusedAll() const { return HasRefused && !HasAccepted; }

private:
  const std::optional<NamePattern> Pattern;
  std::atomic<bool> HasAccepted = false, HasRefused = false;
  Mutex M;
  /// By the kernel's name.
  llvm::StringMap<bool> Verdicts GUARDED_BY(M);
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_LAUNCH_KERNELFILTER_H

//===- InstructionCache.h - Code that a runtime has loaded ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The runtime has a loader of its own, and tells the GPU nothing of it. So code
// is found when it is first run, and like hardware's, this cache keeps it until
// the runtime asks for an invalidation.
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_KFD_INSTRUCTIONCACHE_H
#define SIMULATOR_KFD_INSTRUCTIONCACHE_H

#include "loader/LoadedCode.h"

#include <vector>

namespace amdgpusim::kfd {

class InstructionCache final : public CodeMap {
public:
  InstructionCache(const Architecture &Arch, const PageTable &Table);

  std::shared_ptr<LoadedCode> find(uint64_t Address, unsigned Device) override;

  void invalidate(unsigned Device);
  /// Forgets the code in memory that is being freed.
  void invalidate(const Window &Freed);

private:
  const Architecture &Arch;
  /// ROCr's own kernels have 64 lanes on every GPU.
  Architecture Wave64;
  const PageTable &Table;

  std::mutex Mutex;
  std::vector<std::shared_ptr<LoadedCode>> Known;
};

} // namespace amdgpusim::kfd

#endif // SIMULATOR_KFD_INSTRUCTIONCACHE_H

//===- Poisoner.h - Poison, from the host's side ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_MAPPING_POISONER_H
#define OMPTARGET_ASAN_MAPPING_POISONER_H

#include "Mutex.h"
#include "mapping/MappingModel.h"

namespace omptarget_asan {

/// Keeps the poison bytes of allocations, which lie on their devices. It copies
/// under its own lock, and not under the model's.
class Poisoner {
public:
  explicit Poisoner(MappingModel &Model) : Model(Model) {}

  /// From now on kernels may poison any of the user's allocations.
  llvm::Error letKernelsPoison();
  /// The user has a new allocation at \p Address.
  llvm::Error prepare(uint64_t Address);
  bool doKernelsPoison() const { return KernelsPoison; }

  /// Poisons or unpoisons \p Bytes, as far as they lie in one allocation.
  /// Returns false if they are not memory of ours.
  llvm::Expected<bool> set(Range Bytes, bool Poison);

private:
  llvm::Error addPoisonBytes(uint64_t Address) REQUIRES(M);

  MappingModel &Model;
  std::atomic<bool> KernelsPoison = false;
  Mutex M;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_MAPPING_POISONER_H

//===- KernelVersions.h - A kernel's code for each launch -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_DATA_KERNELVERSIONS_H
#define OMPTARGET_ASAN_PASSES_DATA_KERNELVERSIONS_H

#include "omptarget-asan/Data.h"
#include "llvm/ADT/DenseMap.h"

namespace llvm {
class BasicBlock;
class Function;
} // namespace llvm

namespace omptarget_asan::data {

class KernelVersions {
public:
  /// Until add(), all of \p F is for Doubt::All. It need not be a kernel.
  explicit KernelVersions(llvm::Function &F);

  /// Copies its code for launches with less doubt, and has each wave choose.
  void add();

  abi::data::Doubt doubtIn(const llvm::BasicBlock &Block) const {
    auto It = Copies.find(&Block);
    return It == Copies.end() ? abi::data::Doubt::All : It->second;
  }
  /// The first block that only Doubt::All runs.
  llvm::BasicBlock &doubtingEntry() const { return *DoubtingEntry; }

private:
  llvm::Function &Kernel;
  llvm::BasicBlock *DoubtingEntry;
  llvm::DenseMap<const llvm::BasicBlock *, abi::data::Doubt> Copies;
};

} // namespace omptarget_asan::data

#endif // OMPTARGET_ASAN_PASSES_DATA_KERNELVERSIONS_H

//===- DevicePlan.h - What each access of device code needs -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Bounds checks hide where a pointer comes from, and data checks must follow
// them, to see only the accesses that are performed. So the plan is made
// before, and travels as metadata.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_DATA_DEVICEPLAN_H
#define OMPTARGET_ASAN_PASSES_DATA_DEVICEPLAN_H

#include "Accesses.h"
#include "llvm/IR/IntrinsicInst.h"

namespace omptarget_asan::data {

struct AccessPlan {
  /// It may reach a buffer of the host's.
  bool ReachesBuffers = false;
  /// It may reach a variable or a block of the heap that has been filled.
  bool ReachesFilled = false;
  /// If it stays in one variable whose every byte is followed exactly.
  bool IsExact = false;
  /// The kernel argument that it goes through, counted from 1; or 0.
  uint32_t Argument = 0;
  /// The abi::Variable of the one variable that it stays in; or null.
  llvm::Constant *Variable = nullptr;

  /// None if \p A needs no check.
  static std::optional<AccessPlan> of(const Access &A);
  void attachTo(const Access &A) const;
};

/// Makes a short copy the load and the store that it will be in the end, each
/// with its plan.
void expandIfShort(llvm::MemTransferInst &Copy);

/// Whether even the wide stores of \p F mark each byte. That is slow, but keeps
/// code whose pointers may lead anywhere from coarsening every buffer's marks.
bool marksEveryByte(const llvm::Function &F);

/// Has the threads of each kernel fill the LDS variables that it reaches.
/// Returns those variables, each with its abi::Variable.
llvm::DenseMap<const llvm::Value *, llvm::Constant *> fillLDS(llvm::Module &M);

/// Emits the abi::data::KernelEffects of every kernel.
void describeKernels(llvm::Module &M);

} // namespace omptarget_asan::data

#endif // OMPTARGET_ASAN_PASSES_DATA_DEVICEPLAN_H

//===- LinearAddress.h - A pointer as a base and a sum ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_LINEARADDRESS_H
#define OMPTARGET_ASAN_PASSES_LINEARADDRESS_H

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/MapVector.h"

namespace llvm {
class DataLayout;
class Value;
} // namespace llvm

namespace omptarget_asan {

/// Base + Offset + the sum of each index times its scale. That is exact in the
/// wrapping arithmetic of the pointer's index type, whatever flags claim.
struct LinearAddress {
  LinearAddress(llvm::Value *Pointer, const llvm::DataLayout &DL);

  llvm::Value *Base;
  llvm::MapVector<llvm::Value *, llvm::APInt> Indices;
  llvm::APInt Offset;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PASSES_LINEARADDRESS_H

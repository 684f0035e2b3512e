//===- LinearAddress.h - A pointer as a base and a sum ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_CHECKS_LINEARADDRESS_H
#define OMPTARGET_ASAN_CHECKS_LINEARADDRESS_H

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm {
class DataLayout;
class Value;
} // namespace llvm

namespace omptarget_asan {

struct Access;

/// Base + Offset + the sum of each index times its scale. That is exact in the
/// wrapping arithmetic of the pointer's index type, whatever flags claim.
struct LinearAddress {
  LinearAddress(llvm::Value *Pointer, const llvm::DataLayout &DL);

  llvm::Value *Base;
  llvm::MapVector<llvm::Value *, llvm::APInt> Indices;
  llvm::APInt Offset;
};

/// Accesses at fixed distances from each other, such as a struct's fields.
struct Cluster {
  /// In the order in which they were given.
  llvm::SmallVector<const Access *> Members;
  /// The bytes that they span, counted from the first member's pointer.
  int64_t Begin;
  int64_t End;
};

/// The largest span, and alignment, of the fields that countNodeLoads() counts.
constexpr int64_t MaxNodeSize = 64;

/// Leaves out calls and copies, since only a whole instruction can be excused
/// from its check.
llvm::SmallVector<Cluster> clusterAccesses(llvm::ArrayRef<Access> Accesses);

/// How many of \p Accesses, from the first, load fields of one small struct
/// through a pointer that is being followed; or 0 if fewer than two do.
size_t countNodeLoads(llvm::ArrayRef<Access> Accesses);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_CHECKS_LINEARADDRESS_H

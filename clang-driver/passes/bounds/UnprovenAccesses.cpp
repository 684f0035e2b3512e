//===- UnprovenAccesses.cpp - What needs a bounds check -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "UnprovenAccesses.h"
#include "Marks.h"
#include "Variables.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace omptarget_asan;

static constexpr StringLiteral InBoundsMark = "asan.in_bounds";
static constexpr StringLiteral SourceInBoundsMark = "asan.source_in_bounds";

static cl::opt<bool> OptimizeChecks(
    "omptarget-asan-optimize", cl::init(true),
    cl::desc("Remove, merge and hoist checks where no verdict changes"));

bool omptarget_asan::optimizesChecksOf(const Function &F) {
  return OptimizeChecks && isInstrumented(F) && !F.hasOptNone();
}

static bool isPlainlyInBounds(const Access &A, const DataLayout &DL) {
  Value *Pointer = A.Pointer->get();
  APInt Offset(DL.getIndexTypeSizeInBits(Pointer->getType()), 0);
  Value *Base = Pointer->stripAndAccumulateConstantOffsets(
      DL, Offset, /*AllowNonInbounds=*/true);
  std::optional<uint64_t> ObjectSize = sizeOfVariable(*Base),
                          Size = A.fixedSize();
  return Size &&
         (!*Size ||
          (isBoundedBySize(*Base) &&
           abi::Range{0, *ObjectSize}.contains(Offset.getSExtValue(), *Size)));
}

static StringRef markOf(const Access &A) {
  return isa<MemTransferInst>(A.instruction()) && A.reads() ? SourceInBoundsMark
                                                            : InBoundsMark;
}

bool omptarget_asan::isMarkedInBounds(const Access &A) {
  return A.instruction().hasMetadata(markOf(A));
}

SmallVector<Access> omptarget_asan::findUnprovenAccesses(Function &F) {
  SmallVector<Access> Accesses = collectAccesses(F);
  erase_if(Accesses, [&](const Access &A) {
    return isMarkedInBounds(A) || A.isExempt() ||
           (A.Kind != Access::Call && isPlainlyInBounds(A, F.getDataLayout()));
  });
  return Accesses;
}

void omptarget_asan::markInBounds(const Access &A) {
  Instruction &I = A.instruction();
  I.setMetadata(markOf(A), MDNode::get(I.getContext(), {}));
}

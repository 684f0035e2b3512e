//===- KeepOffsetsNarrow.cpp - Let an access add its own offset -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An access adds a 32-bit offset to its base by itself (see IndexedBytes.h)
// only if the code generator finds the offset's extension in the same block. So
// each block gets an extension of its own, which LLVM cannot merge with
// another. A constant offset that is known to be in bounds says so again.
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "LLVMVersion.h"
#include "LinearAddress.h"
#include "Passes.h"
#include "UnprovenAccesses.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace omptarget_asan;

/// The offset that IndexedBytes has given \p Address, or null.
static Value *findNarrowOffset(const LinearAddress &Address) {
  if (Address.Indices.size() != 1 || !Address.Indices.front().second.isOne())
    return nullptr;
  auto *Wide = dyn_cast<ZExtInst>(Address.Indices.front().first);
  return Wide ? amdgpu::findHidden(*Wide->getOperand(0)) : nullptr;
}

PreservedAnalyses KeepOffsetsNarrowPass::run(Function &F,
                                             FunctionAnalysisManager &AM) {
  if (!optimizesChecksOf(F))
    return PreservedAnalyses::all();
  const UniformityInfo &Uniformity = AM.getResult<UniformityInfoAnalysis>(F);
  DenseMap<std::pair<BasicBlock *, Value *>, Value *> Extensions;
  for (const Access &A : collectAccesses(F)) {
    LinearAddress Address(A.Pointer->get(), F.getDataLayout());
    Value *Offset = findNarrowOffset(Address);
    IRBuilder<> B(&A.instruction());
    // The checks have withdrawn that claim, and without it LLVM may not combine
    // the access with its neighbours.
    if (isMarkedInBounds(A) && Address.Indices.empty() &&
        !Address.Offset.isZero())
      A.Pointer->set(
          B.CreateInBoundsPtrAdd(Address.Base, B.getInt(Address.Offset)));
    if (!Offset)
      continue;
    Value *&Wide = Extensions[{B.GetInsertBlock(), Offset}];
    if (!Wide) {
      // One that is not scaled may become the low half of a 64-bit value, which
      // the code generator would mask rather than extend.
      if (Uniformity.isDivergent(Offset) &&
          !certainBits(Offset, F.getDataLayout()).Zero[0])
        Offset = amdgpu::createOpaque(B, Offset);
      Wide = B.CreateZExt(amdgpu::createHidden(B, Offset, Extensions.size()),
                          B.getInt64Ty());
    }
    A.Pointer->set(B.CreatePtrAdd(B.CreatePtrAdd(Address.Base, Wide),
                                  B.getInt(Address.Offset)));
  }
  return PreservedAnalyses::none();
}

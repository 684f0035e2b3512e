//===- LinearAddress.cpp - A pointer as a base and a sum ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LinearAddress.h"
#include "LLVMVersion.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace omptarget_asan;

/// A longer shift is not the size of an element.
static constexpr unsigned MaxShift = 16;

LinearAddress::LinearAddress(Value *Pointer, const DataLayout &DL)
    : Base(Pointer), Offset(DL.getIndexTypeSizeInBits(Pointer->getType()), 0) {
  unsigned Width = Offset.getBitWidth();
  while (auto *GEP = dyn_cast<GEPOperator>(Base)) {
    IndexScales Steps;
    APInt Fixed(Width, 0);
    if (!GEP->collectOffset(DL, Width, Steps, Fixed))
      break;
    Offset += Fixed;
    for (auto [Index, Scale] : Steps) {
      using namespace PatternMatch;
      Value *Rest;
      const APInt *C;
      for (; Index->getType()->getScalarSizeInBits() >= Width; Index = Rest) {
        if (match(Index, m_AddLike(m_Value(Rest), m_APInt(C))))
          Offset += C->trunc(Width) * Scale;
        else if (match(Index, m_Shl(m_Value(Rest), m_APInt(C))) &&
                 C->ult(MaxShift))
          Scale <<= *C;
        else
          break;
      }
      Indices.insert({Index, APInt(Width, 0)}).first->second += Scale;
    }
    Base = GEP->getPointerOperand();
  }
}

//===- Condition.h - What a signal is awaited for ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_AQL_CONDITION_H
#define SIMULATOR_AQL_CONDITION_H

#include "common/Hsa.h"

namespace amdgpusim {

struct Condition {
  hsa_signal_condition_t Kind = HSA_SIGNAL_CONDITION_EQ;
  int64_t Operand = 0;

  bool holdsFor(int64_t Value) const {
    switch (Kind) {
    case HSA_SIGNAL_CONDITION_EQ:
      return Value == Operand;
    case HSA_SIGNAL_CONDITION_NE:
      return Value != Operand;
    case HSA_SIGNAL_CONDITION_LT:
      return Value < Operand;
    case HSA_SIGNAL_CONDITION_GTE:
      return Value >= Operand;
    }
    return false;
  }
};

} // namespace amdgpusim

#endif // SIMULATOR_AQL_CONDITION_H

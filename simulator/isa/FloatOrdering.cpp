//===- FloatOrdering.cpp - Floating-point minima and maxima ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "isa/FloatMath.h"
#include "isa/VectorOp.h"

namespace amdgpusim {

/// The mnemonics are made of \p Min, \p Max and \p Suffix.
template <typename T, Nans Rule>
static void addFamily(SemanticsTable &Table, const std::string &Min,
                      const std::string &Max, const char *Suffix) {
  static constexpr auto Lesser = [](T A, T B) {
    return pick<Rule, false>(A, B);
  };
  static constexpr auto Greater = [](T A, T B) {
    return pick<Rule, true>(A, B);
  };
  auto Add = [&](const std::string &Stem, auto Compute) {
    addVectorOp(Table, typed<T>("v_" + Stem + Suffix), Compute);
  };

  Add(Min, Lesser);
  Add(Max, Greater);
  if constexpr (sizeof(T) < 8) {
    Add(Min + '3', [](T A, T B, T C) { return Lesser(Lesser(A, B), C); });
    Add(Max + '3', [](T A, T B, T C) { return Greater(Greater(A, B), C); });
    Add(Min + Max, [](T A, T B, T C) { return Greater(Lesser(A, B), C); });
    Add(Max + Min, [](T A, T B, T C) { return Lesser(Greater(A, B), C); });
    if constexpr (Rule != Nans::Propagated)
      Add("med3", [](T A, T B, T C) {
        bool HasNan = isNan(A) || isNan(B) || isNan(C);
        return HasNan ? Lesser(Lesser(A, B), C)
                      : Greater(Lesser(A, B), Lesser(Greater(A, B), C));
      });
  }
}

template <typename T> static void addFamilies(SemanticsTable &Table) {
  addFamily<T, Nans::IgnoredIfQuiet>(Table, "min", "max", "");
  addFamily<T, Nans::Ignored>(Table, "min", "max", "_num");
  addFamily<T, Nans::Propagated>(Table, "minimum", "maximum", "");
}

void addFloatOrdering(SemanticsTable &Table) {
  addFamilies<F16>(Table);
  addFamilies<F32>(Table);
  addFamilies<F64>(Table);
}

} // namespace amdgpusim

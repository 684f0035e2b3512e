//===- Comparisons.cpp - Vector comparisons -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "isa/FloatMath.h"
#include "isa/VectorOp.h"

namespace amdgpusim {

/// The bit of v_cmp_class's mask that stands for \p Value.
template <typename T> static unsigned classOf(T Value) {
  using Format = FloatFormat<T>;
  if (isNan(Value))
    return isSignaling(Value) ? 0 : 1;
  // Zero, denormal, normal and infinite spread out from the middle of the mask.
  Bits<T> Magnitude = magnitudeBits(Value);
  unsigned Rank = (Magnitude != 0) + (Magnitude >= Format::SmallestNormal) +
                  (Magnitude == Format::Infinity);
  return isNegative(Value) ? 5 - Rank : 6 + Rank;
}

template <typename T> static void addComparisonsOf(SemanticsTable &Table) {
  auto Add = [&](const std::string &Condition, auto Compute) {
    addVectorOp(Table, typed<T>("v_cmp_" + Condition), Compute);
  };
  Add("eq", [](T A, T B) { return A == B; });
  Add(IsFloat<T> ? "neq" : "ne", [](T A, T B) { return A != B; });
  Add("lt", [](T A, T B) { return A < B; });
  Add("le", [](T A, T B) { return A <= B; });
  Add("gt", [](T A, T B) { return A > B; });
  Add("ge", [](T A, T B) { return A >= B; });

  if constexpr (IsFloat<T>) {
    Add("nlt", [](T A, T B) { return !(A < B); });
    Add("nle", [](T A, T B) { return !(A <= B); });
    Add("ngt", [](T A, T B) { return !(A > B); });
    Add("nge", [](T A, T B) { return !(A >= B); });
    Add("lg", [](T A, T B) { return A < B || A > B; });
    Add("nlg", [](T A, T B) { return !(A < B || A > B); });
    Add("o", [](T A, T B) { return !isNan(A) && !isNan(B); });
    Add("u", [](T A, T B) { return isNan(A) || isNan(B); });
    // Takes bits, so that the denormal mode leaves them alone.
    Add("class", [](Bits<T> A, U32 Classes) {
      return (Classes >> classOf(fromBits<T>(A)) & 1) != 0;
    });
  }
}

void addComparisons(SemanticsTable &Table) {
  addComparisonsOf<I16>(Table);
  addComparisonsOf<U16>(Table);
  addComparisonsOf<I32>(Table);
  addComparisonsOf<U32>(Table);
  addComparisonsOf<I64>(Table);
  addComparisonsOf<U64>(Table);
  addComparisonsOf<F16>(Table);
  addComparisonsOf<F32>(Table);
  addComparisonsOf<F64>(Table);
}

} // namespace amdgpusim

//===- Narrator.h - Explains an address to the user -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_REPORT_NARRATOR_H
#define OMPTARGET_ASAN_REPORT_NARRATOR_H

#include "memory/Allocation.h"
#include "report/Report.h"

namespace omptarget_asan {

class Symbolizer;
struct HostObject;
struct VariableInfo;

std::string hex(uint64_t Address);

/// Adds notes to a report. Each describe() says where \p Bytes lie in relation
/// to an object, and what the source calls that object.
class Narrator {
public:
  Narrator(Report &R, Symbolizer &Symbols) : R(R), Symbols(Symbols) {}

  void describe(Range Bytes, const Allocation &A);
  void describe(Range Bytes, Range Object, const VariableInfo &Variable);
  void describe(Range Bytes, const HostObject &Object);
  /// \p What follows "the N-byte", as in "region from malloc".
  void describe(Range Bytes, Range Object, const llvm::Twine &What);

  /// Says where \p A was made and, if it was, freed.
  void tellHistory(const Allocation &A);

  /// Counts an overflow of a mapped section in elements, if it can be.
  void hintAtElement(Range Bytes, uint64_t ElementSize, const Allocation &A);

  /// Such as "device copy of 'x[0:n]'".
  static std::string nounFor(const Allocation &A);

private:
  void tell(const llvm::Twine &Verb, const Event &E);

  Report &R;
  Symbolizer &Symbols;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_REPORT_NARRATOR_H

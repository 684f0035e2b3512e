//===- BadBytes.h - The bytes that must not be read, and why ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_DATA_BADBYTES_H
#define OMPTARGET_ASAN_DATA_BADBYTES_H

#include "data/Reason.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/MathExtras.h"
#include <array>

namespace omptarget_asan::data {

constexpr uint64_t PageSize = 4096;

/// One byte for each byte of some range, which is 0 or 1.
using Mask = std::vector<uint8_t>;

inline Range intersect(Range A, Range B) {
  uint64_t Begin = std::max(A.Begin, B.Begin);
  return {Begin, std::max(Begin, std::min(A.End, B.End))};
}

/// Calls \p Visit with the pieces of \p R, cut at the multiples of \p Size.
template <typename VisitFn>
void forEachPiece(Range R, uint64_t Size, VisitFn Visit) {
  for (uint64_t At = R.Begin, End; At < R.End; At = End) {
    End = std::min(R.End, llvm::alignDown(At, Size) + Size);
    Visit(Range{At, End});
  }
}

/// A sparse map from addresses to reasons. It also keeps each byte's value, by
/// which a write that nobody has seen can be told later.
class BadBytes {
public:
  /// Gives \p Why to those bytes from \p Begin on that \p Which selects, or
  /// clears them if it is null.
  void assign(uint64_t Begin, llvm::ArrayRef<uint8_t> Which,
              const ReasonRef &Why, llvm::ArrayRef<uint8_t> Values = {});
  void clear(Range R);
  /// Clears all bytes whose reason satisfies \p Predicate. Returns their pages.
  std::vector<Range>
  clearIf(llvm::function_ref<bool(const Reason &)> Predicate);

  bool empty() const { return Pages.empty(); }
  bool any(Range R) const;
  ReasonRef at(uint64_t Address) const;
  /// Whether a bad byte from \p Begin on has had another value than \p Values.
  bool differs(uint64_t Begin, llvm::ArrayRef<uint8_t> Values) const;
  /// The parts of \p R that lie in a page with bad bytes.
  llvm::SmallVector<Range> pagesIn(Range R) const;
  /// Each reason in \p R, with the mask of its bytes.
  llvm::SmallVector<std::pair<ReasonRef, Mask>, 1> reasonsIn(Range R) const;
  Mask maskOf(Range R) const;

private:
  struct Page {
    /// 0 for a good byte, and else 1 more than an index into Reasons.
    std::array<uint8_t, PageSize> Tags = {};
    std::array<uint8_t, PageSize> Values = {};
    llvm::SmallVector<ReasonRef, 1> Reasons;
    uint32_t NumBad = 0;

    uint8_t tagFor(const ReasonRef &Why);
  };

  /// Calls \p Visit with each page that exists in \p R, and R's part of it.
  template <typename VisitFn> void forEachPage(Range R, VisitFn Visit) const {
    for (auto It = Pages.lower_bound(llvm::alignDown(R.Begin, PageSize));
         It != Pages.end() && It->first < R.End; ++It)
      Visit(It->second, intersect(R, {It->first, It->first + PageSize}));
  }

  /// By address.
  std::map<uint64_t, Page> Pages;
};

} // namespace omptarget_asan::data

#endif // OMPTARGET_ASAN_DATA_BADBYTES_H

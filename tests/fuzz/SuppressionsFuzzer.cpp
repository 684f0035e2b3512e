//===- SuppressionsFuzzer.cpp - Any file as suppressions ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "report/Suppressions.h"

using namespace omptarget_asan;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  Report R;
  R.Variable = "x[0:n]";
  R.Stack = {{0, "void a::f<int>(int)", "/src/a.cpp", 1, 1, "", 0}};
  if (auto Parsed = llvm::expectedToOptional(Suppressions::parse({Data, Size})))
    Parsed->suppress(R);
  return 0;
}

//===- KernelFilter.cpp - The option that chooses target regions ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "KernelFilter.h"
#include "report/Symbolizer.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace omptarget_asan;

static bool matches(const NamePattern &Pattern, const TargetRegion &Region) {
  // A directive does not tell the folder that it was compiled in.
  SmallString<128> Path = Region.Directive.File;
  if (!Path.empty() && Pattern.text().starts_with("/") &&
      sys::fs::make_absolute(Path))
    return false;
  return Pattern.matches(Region.KernelName) || Pattern.matchesFile(Path) ||
         Pattern.matchesFunction(
             functionNameOf(Region.KernelName, Region.Directive.File));
}

bool KernelFilter::accepts(const TargetRegion &Region) {
  if (!Pattern)
    return true;
  Lock Guard(M);
  auto [Verdict, IsNew] = Verdicts.try_emplace(Region.KernelName);
  if (IsNew)
    Verdict->second = matches(*Pattern, Region);
  (Verdict->second ? HasAccepted : HasRefused) = true;
  return Verdict->second;
}

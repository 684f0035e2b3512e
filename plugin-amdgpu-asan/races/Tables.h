//===- Tables.h - What an image tells of its accesses -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_RACES_TABLES_H
#define OMPTARGET_ASAN_RACES_TABLES_H

#include "omptarget-asan/Races.h"
#include "program/Image.h"
#include "report/StackTrace.h"

namespace omptarget_asan::races {

using abi::races::AccessKind;

struct KernelEffects : abi::races::KernelEffects {
  llvm::ArrayRef<uint8_t> OnArguments;
};

/// None unless \p I has race checks.
std::optional<KernelEffects> effectsOf(const Image &I, llvm::StringRef Kernel);

struct Site : abi::races::Site {
  /// Its frames, still under their linkage names.
  StackTrace stack() const;

  /// It lasts as long as the process.
  llvm::StringRef Text;
};

uint32_t countSites(const Image &I);
/// \p Index may be anything: it comes from a kernel that has a bug.
std::optional<Site> findSite(const Image &I, uint32_t Index);

} // namespace omptarget_asan::races

#endif // OMPTARGET_ASAN_RACES_TABLES_H

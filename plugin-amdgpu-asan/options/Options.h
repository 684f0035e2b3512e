//===- Options.h - The value of LIBOMPTARGET_ASAN ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_OPTIONS_OPTIONS_H
#define OMPTARGET_ASAN_OPTIONS_OPTIONS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace omptarget_asan {

struct Options {
  /// Automatic is on from the moment that the program has a checked image.
  enum class Switch { Automatic, Off, On };
  Switch Enable = Switch::Automatic;

#define OPTION(Type, Member, Key, Default, Help) Type Member = Default;
#include "Options.def"

  static llvm::Expected<Options> parse(llvm::StringRef Text);
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_OPTIONS_OPTIONS_H

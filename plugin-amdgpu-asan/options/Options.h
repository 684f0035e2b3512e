//===- Options.h - The value of LIBOMPTARGET_ASAN ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_OPTIONS_OPTIONS_H
#define OMPTARGET_ASAN_OPTIONS_OPTIONS_H

#include "options/NamePattern.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace omptarget_asan {

template <uint32_t Max> struct Number {
  operator uint32_t() const { return Value; }
  uint32_t Value;
};

enum class LogFormat { Text, JSON };
enum class ColorUse { Auto, Always, Never };

struct Options {
  /// Automatic is on from the moment that the program has a checked image.
  enum class Switch { Automatic, Off, On };
  Switch Enable = Switch::Automatic;

#define OPTION(Type, Member, Key, Default, Help) Type Member;
#include "Options.def"

  /// The defaults.
  Options();

  static llvm::Expected<Options> parse(llvm::StringRef Text);
  static void printHelp(llvm::raw_ostream &OS);
};

/// "; did you mean 'X'?" for the nearest of \p Choices, if any is near \p Word.
std::string suggest(llvm::StringRef Word,
                    llvm::ArrayRef<llvm::StringRef> Choices);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_OPTIONS_OPTIONS_H

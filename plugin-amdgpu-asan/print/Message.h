//===- Message.h - Prints what one printf left behind -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PRINT_MESSAGE_H
#define OMPTARGET_ASAN_PRINT_MESSAGE_H

#include "llvm/ADT/StringRef.h"
#include <cstdio>

namespace omptarget_asan {

/// Formats a message of Print.h's, to the stream that it names. Returns false,
/// and prints nothing, if \p Message is not one.
bool printMessage(std::FILE *Output, std::FILE *Errors,
                  llvm::StringRef Message);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PRINT_MESSAGE_H

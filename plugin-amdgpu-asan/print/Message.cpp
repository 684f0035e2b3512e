//===- Message.cpp - Prints what one printf left behind -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Message.h"
#include "omptarget-asan/Print.h"
#include "llvm/Support/DataExtractor.h"

using namespace llvm;
using namespace omptarget_asan;
using abi::Conversion;

static void printText(std::FILE *Stream, const char *Begin, const char *End) {
  std::fwrite(Begin, 1, End - Begin, Stream);
}

/// Leaves the work to the host's C library, so that both sides print alike.
template <typename T>
static void printValue(std::FILE *Stream, const Conversion &C, T Value) {
  std::string Format(C.Begin, C.FlagsEnd);
  Format += "*.*";
  // Any other length is redundant or, like that of "%llf", no length at all.
  if (C.Type == Conversion::Long)
    Format += "ll";
  else if (C.Type == Conversion::LongDouble)
    Format += 'L';
  else if (C.Type == Conversion::Int)
    Format.append(C.NumbersEnd, C.End - 1);
  Format += C.End[-1];
  std::fprintf(Stream, Format.c_str(), C.Width, C.Precision, Value);
}

/// Takes the text of a %s from the front of \p Strings.
static void printConversion(std::FILE *Stream, const Conversion &C,
                            StringRef &Strings) {
  switch (C.Type) {
  case Conversion::Invalid:
    return printText(Stream, C.Begin, C.End);
  case Conversion::Percent:
    return printText(Stream, C.End - 1, C.End);
  case Conversion::Int:
    return printValue(Stream, C, C.value<int>());
  case Conversion::Long:
    return printValue(Stream, C, C.value<long long>());
  case Conversion::Double:
    return printValue(Stream, C, C.value<double>());
  case Conversion::LongDouble:
    return printValue(Stream, C, C.value<long double>());
  case Conversion::Pointer:
    return printValue(Stream, C, C.value<void *>());
  case Conversion::String: {
    StringRef Text = "(null)";
    if (C.value<uint64_t>())
      std::tie(Text, Strings) = Strings.split('\0');
    return printValue(Stream, C, Text.str().c_str());
  }
  case Conversion::Count:
    return;
  }
}

bool omptarget_asan::printMessage(std::FILE *Output, std::FILE *Errors,
                                  StringRef Message) {
  DataExtractor Data(Message, /*IsLittleEndian=*/true, sizeof(uint64_t));
  DataExtractor::Cursor At(0);
  StringRef Format = Data.getCStrRef(At);
  uint32_t Size = Data.getU32(At);
  std::FILE *Stream = Size & abi::ToStandardError ? Errors : Output;
  StringRef Arguments = Data.getBytes(At, Size & ~abi::ToStandardError);
  if (errorToBool(At.takeError()))
    return false;
  StringRef Strings = Message.substr(At.tell());

  // Its terminator follows it in the message.
  const char *Unprinted = Format.begin();
  abi::FormatParser Parser(Unprinted, Arguments.data(), Arguments.size());
  for (Conversion C; Parser.parse(C); Unprinted = C.End) {
    printText(Stream, Unprinted, C.Begin);
    printConversion(Stream, C, Strings);
  }
  printText(Stream, Unprinted, Format.end());
  return true;
}

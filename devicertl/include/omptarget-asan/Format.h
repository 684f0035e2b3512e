//===- Format.h - Reads a printf format -------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The device reads a format to find the strings that it must copy, and the host
// to print. One parser keeps them agreed on where each argument lies.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_ABI_FORMAT_H
#define OMPTARGET_ASAN_ABI_FORMAT_H

#include <stdint.h>

namespace omptarget_asan::abi {

/// One "%..." of a format, with its arguments.
struct Conversion {
  enum Kind : uint32_t {
    /// We do not know it, or the call lacks its arguments.
    Invalid,
    Percent,
    Int,
    Long,
    Double,
    LongDouble,
    Pointer,
    String,
    /// %n.
    Count,
  };

  Kind Type;
  /// Its text: '%' and flags from Begin, then width and precision from
  /// FlagsEnd, then length and specifier from NumbersEnd.
  const char *Begin, *FlagsEnd, *NumbersEnd, *End;
  int32_t Width;
  /// Negative if it has none.
  int32_t Precision;
  /// The bytes of its value.
  const char *Value;

  template <typename T> T value() const {
    T Result;
    __builtin_memcpy(static_cast<void *>(&Result), Value, sizeof(T));
    return Result;
  }
};

/// Clang packs a call's promoted arguments like the members of a struct.
class FormatParser {
public:
  FormatParser(const char *Format, const char *Arguments, uint32_t Size)
      : Next(Format), Arguments(Arguments), Size(Size) {}

  /// Returns false if the format has no more conversions.
  bool parse(Conversion &C) {
    while (*Next && *Next != '%')
      ++Next;
    if (!*Next)
      return false;

    C.Begin = Next++;
    while (isFlag(*Next))
      ++Next;
    C.FlagsEnd = Next;
    C.Width = parseNumber();
    C.Precision = consume('.') ? parseNumber() : -1;
    C.NumbersEnd = Next;
    C.Type = parseType();
    C.End = Next;
    if (C.Type != Conversion::Invalid && C.Type != Conversion::Percent)
      C.Value = takeArgument(C.Type == Conversion::Int          ? 4
                             : C.Type == Conversion::LongDouble ? 16
                                                                : 8);
    if (IsLost && C.Type != Conversion::Percent)
      C.Type = Conversion::Invalid;
    // There is no telling how many bytes an unknown one stands for.
    IsLost |= C.Type == Conversion::Invalid;
    return true;
  }

private:
  static bool isFlag(char C) {
    return C == '-' || C == '+' || C == ' ' || C == '#' || C == '0' ||
           C == '\'';
  }

  bool consume(char C) {
    if (*Next != C)
      return false;
    ++Next;
    return true;
  }

  const char *takeArgument(uint32_t Bytes) {
    Offset = ((Offset + Bytes - 1) & -Bytes) + Bytes;
    IsLost |= Offset > Size;
    return IsLost ? nullptr : Arguments + (Offset - Bytes);
  }

  int32_t parseNumber() {
    int32_t Number = 0;
    if (consume('*')) {
      if (const char *Argument = takeArgument(sizeof(Number)))
        __builtin_memcpy(&Number, Argument, sizeof(Number));
      return Number;
    }
    for (; *Next >= '0' && *Next <= '9'; ++Next) {
      IsLost |= Number >= INT32_MAX / 10;
      Number = IsLost ? 0 : 10 * Number + (*Next - '0');
    }
    return Number;
  }

  Conversion::Kind parseType() {
    char Length = *Next;
    bool IsLong = Length == 'l' || Length == 'L' || Length == 'j' ||
                  Length == 'z' || Length == 't';
    if (IsLong || Length == 'h')
      ++Next;
    if (Length == 'l' || Length == 'h')
      consume(Length);
    if (!*Next)
      return Conversion::Invalid;

    switch (*Next++) {
    case 'd':
    case 'i':
    case 'o':
    case 'u':
    case 'x':
    case 'X':
      return IsLong ? Conversion::Long : Conversion::Int;
    case 'a':
    case 'A':
    case 'e':
    case 'E':
    case 'f':
    case 'F':
    case 'g':
    case 'G':
      return Length == 'L' ? Conversion::LongDouble : Conversion::Double;
    case 'c':
      return Conversion::Int;
    case 's':
      return IsLong ? Conversion::Invalid : Conversion::String;
    case 'p':
      return Conversion::Pointer;
    case 'n':
      return Conversion::Count;
    case '%':
      return Conversion::Percent;
    default:
      return Conversion::Invalid;
    }
  }

  const char *Next;
  const char *Arguments;
  uint32_t Size;
  uint32_t Offset = 0;
  /// Whether the place of the next argument is unknown.
  bool IsLost = false;
};

} // namespace omptarget_asan::abi

#endif // OMPTARGET_ASAN_ABI_FORMAT_H

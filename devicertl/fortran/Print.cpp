//===- Print.cpp - List-directed output on the device ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A statement gathers a format and its arguments, and prints them with one
// call, so that the lines of threads do not mix. A line that does not fit takes
// several.
//
//===----------------------------------------------------------------------===//

#include "omptarget-asan/Print.h"
#include "omptarget-asan/Descriptor.h"
#include <flang/ISO_Fortran_binding.h>

using namespace omptarget_asan;

extern "C" int32_t __llvm_omp_vprintf(const char *Format, const char *Arguments,
                                      uint32_t Size);

namespace {

class Line {
public:
  explicit Line(int Unit) : Flags(Unit ? 0 : abi::ToStandardError) {}

  void integer(int64_t Value) { convert(" %ld", Value); }
  void real(double Value, bool IsSingle, char Before = ' ') {
    put(Before);
    convert(IsSingle ? "%#.7g" : "%#.15g", __builtin_bit_cast(int64_t, Value));
  }
  void complex(double Real, double Imaginary, bool IsSingle) {
    put(' ');
    real(Real, IsSingle, '(');
    real(Imaginary, IsSingle, ',');
    put(')');
  }
  void logical(bool Value) {
    put(' ');
    put(Value ? 'T' : 'F');
  }
  void text(const char *Text, uint64_t Size) {
    if (!EndsInText)
      put(' ');
    for (uint64_t I = 0; I < Size; ++I)
      put(Text[I]);
    EndsInText = true;
  }
  void end() {
    put('\n');
    flush();
  }

private:
  static constexpr uint32_t MaxArguments = 16, MaxLength = 232,
                            LongestConversion = 8;

  [[gnu::noinline]] void flush() {
    Format[Length] = 0;
    __llvm_omp_vprintf(Format, reinterpret_cast<const char *>(Arguments),
                       NumArguments * sizeof(int64_t) | Flags);
    Length = NumArguments = 0;
  }
  void makeRoom() {
    if (NumArguments == MaxArguments || Length + LongestConversion >= MaxLength)
      flush();
    EndsInText = false;
  }
  [[gnu::noinline]] void put(char C) {
    makeRoom();
    Format[Length++] = C;
    if (C == '%')
      Format[Length++] = C;
  }
  [[gnu::noinline]] void convert(const char *Conversion, int64_t Bits) {
    makeRoom();
    while (*Conversion)
      Format[Length++] = *Conversion++;
    Arguments[NumArguments++] = Bits;
  }

  int64_t Arguments[MaxArguments];
  char Format[MaxLength];
  uint32_t Flags, Length = 0, NumArguments = 0;
  /// No blank parts two strings.
  bool EndsInText = false;
};
static_assert(sizeof(Line) <= abi::FortranLineSize);

} // namespace

template <typename T> static T valueAt(uint64_t Address, unsigned Index = 0) {
  return reinterpret_cast<const T *>(Address)[Index];
}

static int64_t integerAt(uint64_t Address, uint64_t Size) {
  return Size == 1   ? valueAt<int8_t>(Address)
         : Size == 2 ? valueAt<int16_t>(Address)
         : Size == 4 ? valueAt<int32_t>(Address)
                     : valueAt<int64_t>(Address);
}

static void printElement(Line &Out, const abi::Descriptor &Array,
                         uint64_t Address) {
  switch (Array.Type) {
  case CFI_type_int8_t:
  case CFI_type_int16_t:
  case CFI_type_int32_t:
  case CFI_type_int64_t:
    return Out.integer(integerAt(Address, Array.ElementSize));
  // Flang's codes for the kinds of logical.
  case CFI_type_Bool:
  case CFI_type_int_least16_t:
  case CFI_type_int_least32_t:
  case CFI_type_int_least64_t:
    return Out.logical(integerAt(Address, Array.ElementSize));
  case CFI_type_float:
    return Out.real(valueAt<float>(Address), /*IsSingle=*/true);
  case CFI_type_double:
    return Out.real(valueAt<double>(Address), /*IsSingle=*/false);
  case CFI_type_float_Complex:
    return Out.complex(valueAt<float>(Address), valueAt<float>(Address, 1),
                       /*IsSingle=*/true);
  case CFI_type_double_Complex:
    return Out.complex(valueAt<double>(Address), valueAt<double>(Address, 1),
                       /*IsSingle=*/false);
  case CFI_type_char:
    return Out.text(reinterpret_cast<const char *>(Address), Array.ElementSize);
  default:
    return Out.text("<?>", 3);
  }
}

inline void *operator new(__SIZE_TYPE__, Line *Place) { return Place; }

[[noreturn]] static void stop(Line &Out) {
  Out.end();
  __builtin_trap();
}

// NOLINTBEGIN(readability-identifier-naming): Flang's names.
extern "C" {

/// BufferOutputPass gives it \p Storage.
Line *_FortranAioBeginExternalListOutput(int Unit, Line *Storage, int) {
  return new (Storage) Line(Unit);
}

int _FortranAioEndIoStatement(Line *Out) {
  Out->end();
  return 0;
}

/// For `iostat=` and its like. Nothing can fail.
void _FortranAioEnableHandlers(Line *, bool, bool, bool, bool, bool) {}

#define DEFINE_OUTPUT(NAME, CALL, ...)                                         \
  bool _FortranAioOutput##NAME(Line *Out, __VA_ARGS__) {                       \
    Out->CALL;                                                                 \
    return true;                                                               \
  }
DEFINE_OUTPUT(Integer8, integer(Value), int8_t Value)
DEFINE_OUTPUT(Integer16, integer(Value), int16_t Value)
DEFINE_OUTPUT(Integer32, integer(Value), int32_t Value)
DEFINE_OUTPUT(Integer64, integer(Value), int64_t Value)
DEFINE_OUTPUT(Real32, real(Value, true), float Value)
DEFINE_OUTPUT(Real64, real(Value, false), double Value)
DEFINE_OUTPUT(Complex32, complex(Re, Im, true), float Re, float Im)
DEFINE_OUTPUT(Complex64, complex(Re, Im, false), double Re, double Im)
DEFINE_OUTPUT(Logical, logical(Value), bool Value)
DEFINE_OUTPUT(Ascii, text(Text, Size), const char *Text, uint64_t Size)

bool _FortranAioOutputDescriptor(Line *Out, const abi::Descriptor &Array) {
  Array.forEachRun([&](uint64_t Address, uint64_t Size) {
    for (uint64_t Offset = 0; Offset < Size; Offset += Array.ElementSize)
      printElement(*Out, Array, Address + Offset);
  });
  return true;
}

// A kernel cannot end the program in any other way.

void _FortranAStopStatementText(const char *Text, uint64_t Size, bool IsError,
                                bool) {
  Line Out(/*Unit=*/0);
  IsError ? Out.text("ERROR STOP ", 11) : Out.text("STOP ", 5);
  Out.text(Text, Size);
  stop(Out);
}

void _FortranAStopStatement(int Code, bool IsError, bool) {
  Line Out(/*Unit=*/0);
  IsError ? Out.text("ERROR STOP", 10) : Out.text("STOP", 4);
  Out.integer(Code);
  stop(Out);
}

} // extern "C"
// NOLINTEND(readability-identifier-naming)

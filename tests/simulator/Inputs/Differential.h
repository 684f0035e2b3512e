// What the programs from generate_kernels.py share.

#include <stdint.h>
#include <stdio.h>

typedef int8_t I8;
typedef uint8_t U8;
typedef int16_t I16;
typedef uint16_t U16;
typedef int32_t I32;
typedef uint32_t U32;
typedef int64_t I64;
typedef uint64_t U64;
typedef _Float16 F16;
typedef float F32;
typedef double F64;
typedef U8 U8x2 __attribute__((ext_vector_type(2)));
typedef I16 I16x2 __attribute__((ext_vector_type(2)));
typedef U16 U16x2 __attribute__((ext_vector_type(2)));
typedef F16 F16x2 __attribute__((ext_vector_type(2)));
typedef F32 F32x2 __attribute__((ext_vector_type(2)));

#define INLINE static inline __attribute__((always_inline))

enum { NumInputs = 200 };

#pragma omp begin declare target

static inline U64 mix(U64 Hash, U64 Value) {
  Hash = (Hash ^ Value) * 0x9e3779b97f4a7c15 + 1;
  return Hash ^ Hash >> 29;
}
static inline U64 mixSum(U64 A, U64 B) { return mix(A + B, 1); }
static inline U64 mixSwapped(U64 A, U64 B) { return mix(B, ~A); }
static inline U64 mixRecursively(U64 A, U64 B) {
  return B % 4 ? mix(mixRecursively(A, B - 1), B) : A;
}
static U64 (*const Mixers[])(U64, U64) = {mix, mixSum, mixSwapped,
                                          mixRecursively};

/// Favours small numbers of both signs, where the special cases are.
static inline U64 drawInteger(U64 *Hash) {
  *Hash = mix(*Hash, 0);
  return (I64)*Hash >> (*Hash % 3 ? 0 : *Hash / 4 % 64);
}

static inline F64 drawFloat(U64 *Hash) {
  static const F64 Special[] = {0.0,    -0.0,  1.0,  __builtin_inf(),
                                1e-310, 1e-41, 1e-6, __builtin_nan("")};
  *Hash = mix(*Hash, 0);
  if (*Hash % 8 == 0)
    return Special[*Hash / 8 % 8];
  return (I32)(*Hash >> 32) * (*Hash & 8 ? 0x1p-28 : 0x1p-12);
}

/// All NaNs count as the same.
static inline U64 bitsOf(F64 Value) {
  U64 Bits = 0;
  __builtin_memcpy(&Bits, &Value, sizeof(Bits));
  return __builtin_isnan(Value) ? 1 : Bits;
}

INLINE F64 within(F64 Value, F64 Low, F64 High) {
  return Value > Low && Value < High ? Value : 1;
}
/// Neither 0 nor -1 in any width.
INLINE U64 divisor(U64 Value) { return (Value | 2) & ~(U64)1; }

INLINE U8 combineU8(U8x2 Pair) { return Pair.x - Pair.y; }
INLINE I16 combineI16(I16x2 Pair) { return Pair.x - Pair.y; }
INLINE U16 combineU16(U16x2 Pair) { return Pair.x - Pair.y; }
INLINE F16 combineF16(F16x2 Pair) { return Pair.x - Pair.y; }
INLINE F32 combineF32(F32x2 Pair) { return Pair.x - Pair.y; }

INLINE U32 teamNumber(void) {
#ifdef __AMDGCN__
  return __builtin_amdgcn_workgroup_id_x();
#else
  return 0;
#endif
}

#pragma omp end declare target

static inline int compare(int Number, U64 (*Function)(U64), const U64 *Varying,
                          const U64 *Uniform) {
  int Failures = 0;
  for (int I = 0; I < NumInputs; ++I) {
    U64 Expected = Function(I);
    if ((Varying[I] != Expected || Uniform[I] != Expected) && !Failures++)
      printf("function%d(%d): host %lx, varying %lx, uniform %lx\n", Number, I,
             Expected, Varying[I], Uniform[I]);
  }
  return Failures;
}

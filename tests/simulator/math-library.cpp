// The ROCm math library agrees with the host's. Division and square root are
// exact, including where results overflow or are denormal.
//
// CUDA mode keeps locals off the device heap, which has 1 MiB in LLVM 22.
// DEFINE: %{build} = %clangxx -fopenmp -fopenmp-cuda-mode %s -o %t
// RUN: %{build} --offload-arch=gfx90a -O2 && %amdgpu-sim %t | FileCheck %s
// RUN: %{build} --offload-arch=gfx942 -O0 && %amdgpu-sim %t | FileCheck %s
// RUN: %{build} --offload-arch=gfx1100 -O2 && %amdgpu-sim %t | FileCheck %s
// RUN: %if llvm-22 %{ %{build} --offload-arch=gfx1201 -O2 && %amdgpu-sim %t \
// RUN:   | FileCheck %s %}
// RUN: %if llvm-22 %{ %{build} --offload-arch=gfx950 -O2 && %amdgpu-sim %t \
// RUN:   | FileCheck %s %}
//
// CHECK: {{^}}0 differences

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <limits>

enum { NumInputs = 20000, NumExact = 5, NumResults = 20 };

// The C names reach the library. Some of std's become inexact intrinsics.
#pragma omp begin declare target
static void evaluate(float X, float Y, float *Out) {
  const float Results[NumResults] = {
      X / Y,    sqrtf(X),  fmodf(X, Y), roundf(X),    logbf(X),
      sinf(X),  cosf(X),   tanf(X),     asinf(X),     atan2f(X, Y),
      expf(X),  expm1f(X), logf(X),     log1pf(X),    powf(X, Y),
      cbrtf(X), tanhf(X),  erff(X),     hypotf(X, Y), asinhf(X)};
  __builtin_memcpy(Out, Results, sizeof(Results));
}

static void evaluate(double X, double Y, double *Out) {
  const double Results[NumResults] = {
      X / Y,     sqrt(X), fmod(X, Y),  round(X), logb(X),     sin(X),  cos(X),
      tan(X),    asin(X), atan2(X, Y), exp(X),   expm1(X),    log(X),  log1p(X),
      pow(X, Y), cbrt(X), tanh(X),     erf(X),   hypot(X, Y), asinh(X)};
  __builtin_memcpy(Out, Results, sizeof(Results));
}
#pragma omp end declare target

/// Half of the numbers are moderate, and half have any bits at all.
template <typename T> static T draw(uint64_t &State) {
  State = State * 6364136223846793005 + 1442695040888963407;
  uint64_t Bits = State ^ State >> 32;
  T Value;
  std::memcpy(&Value, &Bits, sizeof(Value));
  if (State >> 40 & 1)
    return T(int32_t(Bits)) / (1 << 28);
  return std::isnan(Value) ? T(0) : Value;
}

template <typename T> static bool isClose(T Actual, T Expected, int Ulps) {
  using Limits = std::numeric_limits<T>;
  if (std::isnan(Expected))
    return std::isnan(Actual);
  T Ulp = std::abs(Expected) * Limits::epsilon() + Limits::denorm_min();
  return Actual == Expected ||
         (std::isfinite(Expected) && std::abs(Actual - Expected) <= Ulps * Ulp);
}

template <typename T> static int countDifferences() {
  static T X[NumInputs], Y[NumInputs], Actual[NumInputs][NumResults];
  uint64_t State = 1;
  for (int I = 0; I < NumInputs; ++I) {
    X[I] = draw<T>(State);
    Y[I] = draw<T>(State);
  }
#pragma omp target teams distribute parallel for map(X, Y, Actual)
  for (int I = 0; I < NumInputs; ++I)
    evaluate(X[I], Y[I], Actual[I]);

  int Differences = 0;
  for (int I = 0; I < NumInputs; ++I) {
    T Expected[NumResults];
    evaluate(X[I], Y[I], Expected);
    for (int J = 0; J < NumResults; ++J)
      if (!isClose(Actual[I][J], Expected[J], J < NumExact ? 0 : 4) &&
          ++Differences < 10)
        std::printf("result %d of (%a, %a) is %a, not %a\n", J, double(X[I]),
                    double(Y[I]), double(Actual[I][J]), double(Expected[J]));
  }
  return Differences;
}

int main() {
  std::printf("%d differences\n",
              countDifferences<float>() + countDifferences<double>());
}

// RUN: %build_plain
// RUN: %run
// RUN: %build
// RUN: %run 2>&1 | count 0

#include "Test.h"
#include <array>
#include <cmath>
#include <complex>
#include <cstdarg>

#pragma omp begin declare target
struct Shape {
  virtual int area(const int *Sides) const = 0;
};
struct Square : Shape {
  int area(const int *Sides) const override { return Sides[0] * Sides[0]; }
};
struct Rectangle : Shape {
  int area(const int *Sides) const override { return Sides[0] * Sides[1]; }
};

struct Counter {
  Counter() : Value(Seeds[1]) {}
  static inline int Seeds[2] = {0, 9};
  int Value;
};
Counter Constructed;
#pragma omp end declare target

__attribute__((noinline)) static int length(const char *Text) {
  int Count = 0;
  while (Text[Count])
    ++Count;
  return Count;
}

__attribute__((noinline)) static int sum(int Count, ...) {
  va_list Values;
  va_start(Values, Count);
  int Sum = 0;
  while (Count--)
    Sum += va_arg(Values, int);
  va_end(Values);
  return Sum;
}

__attribute__((noinline)) static std::array<int, 40>
byValue(std::array<int, 40> Values, int I) {
  ++Values[I];
  return Values;
}

template <typename Body> static void forAll(int Count, Body Run) {
#pragma omp target teams distribute parallel for
  for (int I = 0; I < Count; ++I)
    Run(I);
}

int main() {
  int Out[8] = {}, One = opaque(1);
#pragma omp target map(Out)
  {
    Square S;
    Rectangle R;
    const Shape *Shapes[] = {&S, &R};
    int Sides[] = {3, 4};
    Out[0] = Shapes[One]->area(Sides) + Shapes[1 - One]->area(Sides);
    const char *Words[] = {"one", "three"};
    Out[1] = length(Words[One]);
    Out[2] = sum(3, One, 2, 3);
    Out[3] = byValue(byValue({}, 38 + One), 39)[39];
    Out[4] = Constructed.Value;
    Out[5] = std::lround(100 * std::sin(1e22 * One) +
                         std::abs(std::complex<double>(3 * One, 4)));
  }
  EXPECT_EQ(Out[0], 21);
  EXPECT_EQ(Out[1], 5);
  EXPECT_EQ(Out[2], 6);
  EXPECT_EQ(Out[3], 2);
  EXPECT_EQ(Out[4], 9);
  EXPECT_EQ(Out[5], -80);

  int *Values = iota(64), Scale = 3;
#pragma omp target data map(Values[0 : 64]) map(to : Scale)
  forAll(64, [Values, &Scale](int I) { Values[I] *= Scale; });
  EXPECT_EQ(Values[63], 189);
  free(Values);
}

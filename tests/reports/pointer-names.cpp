// A bad pointer inside mapped data is named as the source has it.
// ARCHS: gfx1100
// LEVELS: -O0 -O2
// RUN: %build
// RUN: env LIBOMPTARGET_ASAN=halt_on_error=0 %fails %run 2>&1 | FileCheck %s

#include "Test.h"
#include <vector>

struct Mesh {
  int *Ids;
  double *Weights;
  double *Volumes;
  int Count;
};

struct Base {
  long Step = 0;
};
struct Level : Base {
  Mesh Fine;
};

static double Data[16], Out;

static void members() {
  Mesh M = {iota(4), Data, Data + 8, 4};
#pragma omp target map(to : M.Count, M.Ids[ : 4], M.Volumes[ : 4]) map(Out)
  Out = M.Weights[M.Count - 1];
  // CHECK: it probably comes from 'M.Weights', which was left out of the map
  // CHECK: HINT: map what it points to, as in map(to: M.Weights[0:count]).

#pragma omp target map(alloc : M) map(Out)
  if (Out == 0)
    M.Ids[1] = 1;
  // CHECK: it may come from 'M.Ids', which has no value on the device, since map type 'alloc' copies none
  free(M.Ids);
}

static void arrayOfStructs() {
  std::vector<double> Coarse(8), Finer(8);
  Level Levels[3] = {};
  Levels[1].Fine.Volumes = Coarse.data();
  Levels[2].Fine.Volumes = Finer.data();
  int Index = opaque(2);
#pragma omp target map(Levels)
  Levels[Index].Fine.Volumes[5] = 1;
  // CHECK: it probably comes from 'Levels[2].Fine.Volumes', which holds the host's address, as no map clause names what it points to
  // CHECK: HINT: {{.*}} map(tofrom: Levels[2].Fine.Volumes[0:count]), for each element or with a mapper.

  double *Rows[2] = {Coarse.data(), Finer.data()}, **Matrix = Rows;
#pragma omp target map(to : Matrix[0 : 2]) map(Out)
  Out = Matrix[Index - 1][3];
  // CHECK: it probably comes from 'Matrix[1]'
}

template <typename BodyT> static void forAll(int Count, BodyT Body) {
#pragma omp target teams distribute parallel for firstprivate(Body)
  for (int I = 0; I < Count; ++I)
    Body(I);
}

template <typename T> class Field {
public:
  explicit Field(int Size) : Values(new T[Size]()), History(Size), Size(Size) {}
  ~Field() { delete[] Values; }

  void clear() {
#pragma omp target
    Values[Size - 1] = 0;
    // CHECK: it probably comes from 'this->Values'
    // CHECK-NEXT: mapped (tofrom, implicitly)
    // CHECK-NEXT: #0 {{.*}} in Field<float>::clear() {{.*}}.cpp:[[#@LINE-4]]:1
    // CHECK-NEXT: #1 {{.*}} in classes()
  }
  void record() {
#pragma omp target map(to : this[0 : 1])
    History[1] = Size;
    // CHECK: it probably comes from a pointer inside 'this->History' (std::vector<float
    // CHECK: HINT: {{.*}}'auto *p = this->History.data()'{{.*}} map(tofrom: p[0:this->History.size()]).
  }
  void total(int *Sum) {
    forAll(1, [this, Sum](int) { *Sum = Size; });
    // CHECK: it probably comes from 'this' as captured by the lambda 'Body'
    // CHECK: HINT: {{.*}}'target data map(to: this[0:1])', or let the lambda capture copies
  }

private:
  T *Values;
  std::vector<T> History;
  int Size;
};

static void classes() {
  Field<float> F(8);
  F.clear();
  F.record();
  int *Sum = iota(1);
#pragma omp target data map(Sum[0 : 1])
  F.total(Sum);

  forAll(1, [=](int I) { Sum[I] = 1; });
  // CHECK: it probably comes from 'Sum' as captured by the lambda 'Body'
  // CHECK: that address was last mapped in the device copy of 'Sum[0:1]', which ended with its 'target data' region
  Mesh View = {Sum, nullptr, nullptr, 1};
  forAll(1, [=](int I) { View.Ids[I] = 2; });
  // CHECK: it probably comes from 'View.Ids' as captured by the lambda 'Body'
  // CHECK: HINT: of a lambda's captures, only plain pointers get device addresses.
  free(Sum);
}

struct Span {
  int Size;
  int *Items, *Flags;
};
#pragma omp declare mapper(Span S) map(S, S.Items[0 : S.Size])

static void mappers() {
  Span Spans[2] = {{4, iota(4), iota(4)}, {2, iota(4), iota(4)}};
  int Index = opaque(1);
#pragma omp target map(Spans[0 : 2])
  Spans[Index].Flags[0] = 1;
  // CHECK: it probably comes from 'Spans[1].Flags'
  // CHECK-NEXT: mapped (tofrom) at

  Span &One = Spans[1];
#pragma omp target map(One)
  One.Items[Index + 1] = 1;
  // CHECK: HINT: the access is to element 2; the map clause covers elements 0 to 1. {{.*}} 'Spans[1].Items[2]'
  for (Span &Each : Spans) {
    free(Each.Items);
    free(Each.Flags);
  }
}

double *Coefficients;
#pragma omp declare target(Coefficients)

static void globals() {
  Coefficients = Data;
#pragma omp target map(Out)
  Out = Coefficients[2];
  // CHECK: it probably comes from 'Coefficients', which is null on the device, though not on the host
  // CHECK: HINT: map what it points to, as in map(to: Coefficients[0:count]).
}

int main() {
  members();
  arrayOfStructs();
  classes();
  mappers();
  globals();
}

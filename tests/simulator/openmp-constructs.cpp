// The device runtime's barriers, state machine, locks and reductions, at every
// optimization level.
//
// DEFINE: %{build} = %clangxx -fopenmp %s -o %t
// DEFINE: %{check} = %t | FileCheck %s
// RUN: %{build} --offload-arch=gfx90a -O0 && %amdgpu-sim %{check}
// RUN: %{build} --offload-arch=gfx90a -O3 && %amdgpu-sim --seed 1 %{check}
// RUN: %{build} --offload-arch=gfx942 -O1 && %amdgpu-sim --seed 2 %{check}
// RUN: %{build} --offload-arch=gfx1100 -O0 && %amdgpu-sim --seed 3 %{check}
// RUN: %{build} --offload-arch=gfx1100 -O2 && %amdgpu-sim --threads 5 %{check}
// RUN: %{build} --offload-arch=gfx1030 -O1 && %amdgpu-sim %{check}
// RUN: %if llvm-22 %{ %{build} --offload-arch=gfx1201 -O2 \
// RUN:   && %amdgpu-sim --seed 4 %{check} %}

#include <omp.h>
#include <stdio.h>

#pragma omp begin declare target
struct Shape {
  virtual int area() const { return 0; }
};
struct Square : Shape {
  int Side;
  explicit Square(int Side) : Side(Side) {}
  int area() const override { return Side * Side; }
};
__attribute__((noinline)) static int areaOf(const Shape &S) { return S.area(); }
static int fibonacci(int N) {
  return N < 2 ? N : fibonacci(N - 1) + fibonacci(N - 2);
}
static Square Constructed(fibonacci(5));
#pragma omp end declare target

static void genericMode() {
  int Totals[3] = {};
#pragma omp target teams distribute num_teams(3) map(Totals)
  for (int Team = 0; Team < 3; ++Team) {
    int Shared[100], Sum = 0;
#pragma omp parallel for
    for (int I = 0; I < 100; ++I)
      Shared[I] = I * Team;
#pragma omp parallel for reduction(+ : Sum) schedule(static, 7)
    for (int I = 0; I < 100; ++I)
      Sum += Shared[99 - I];
    Totals[Team] = Sum;
  }
  // CHECK: generic 0 4950 9900
  printf("generic %d %d %d\n", Totals[0], Totals[1], Totals[2]);
}

static void reductions() {
  double Sum = 0;
  long Largest = 0;
#pragma omp target teams distribute parallel for reduction(+ : Sum)            \
    reduction(max : Largest)
  for (long I = 0; I < 3000; ++I) {
    Sum += 0.5 * I;
    Largest = I * I > Largest ? I * I : Largest;
  }
  // CHECK-NEXT: reductions 2249250 8994001
  printf("reductions %.0f %ld\n", Sum, Largest);
}

static void synchronization() {
  int Locked = 0, Bits = 0;
  float Real = 0;
  short Narrow = 0;
#pragma omp target teams distribute parallel for num_teams(4) thread_limit(96) \
    map(Locked, Bits, Real, Narrow)
  for (int I = 0; I < 384; ++I) {
#pragma omp atomic
    Bits |= 1 << I % 8;
#pragma omp atomic
    Real += 0.25F;
#pragma omp atomic
    Narrow += 2;
    if (I % 96 == 0) {
#pragma omp critical
      ++Locked;
    }
  }
  // CHECK-NEXT: synchronization 4 255 96 768
  printf("synchronization %d %d %.0f %d\n", Locked, Bits, Real, Narrow);
}

static void calls() {
  int Results[16];
#pragma omp target parallel for map(from : Results)
  for (int I = 0; I < 16; ++I) {
    Square Some(I);
    Shape None;
    Results[I] = areaOf(I % 2 ? Some : None) + fibonacci(I) + Constructed.Side;
  }
  // CHECK-NEXT: calls 382 840
  printf("calls %d %d\n", Results[14], Results[15]);
}

static void hostThreads() {
  int Results[4] = {};
#pragma omp parallel for num_threads(4)
  for (int &Result : Results) {
    for (int Round = 0; Round < 20; ++Round) {
#pragma omp target map(Result) nowait depend(inout : Result)
      Result += Round;
    }
#pragma omp taskwait
  }
  // CHECK-NEXT: threads 190 190
  printf("threads %d %d\n", Results[0], Results[3]);
}

int main() {
  genericMode();
  reductions();
  synchronization();
  calls();
  hostThreads();
}

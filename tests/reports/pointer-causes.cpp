// Each reason for an address that is not the device's gets its own cure, and an
// unknown one gets none.
// REQUIRES: simulator
// ARCHS: gfx942
// LEVELS: -O0 -O2
// RUN: %build
// RUN: env LIBOMPTARGET_ASAN=halt_on_error=0 %fails %amdgpu-sim --devices 2 -- %t 2>&1 | FileCheck %s

#include "Test.h"

#pragma clang diagnostic ignored "-Wopenmp-mapping"

struct Probe {
  Probe() : Gain(1) {}
  int Gain;
  int *Filter;
};

#pragma omp begin declare target
struct Shape {
  virtual int sides() const { return 0; }
};
struct Square : Shape {
  int sides() const override { return 4; }
};
#pragma omp end declare target

static int Out;

static void elsewhere(int *Cells) {
#pragma omp target enter data device(1) map(to : Cells[0 : 16])
#pragma omp target device(0)
  Cells[1] = 0;
  // CHECK: that data is mapped on device 1, not on device 0, in the device copy of 'Cells[0:16]'
  // CHECK-NEXT: mapped (to) at {{.*}}.cpp:[[#@LINE-4]]:1
  // CHECK: HINT: give this directive device(1), or map what it points to
#pragma omp target exit data device(1) map(release : Cells[0 : 16])

#pragma omp target enter data map(to : Cells[0 : 16])
#pragma omp target exit data map(from : Cells[0 : 16])
#pragma omp target
  Cells[2] = 0;
  // CHECK: that address was last mapped in the device copy of 'Cells[0:16]', which an 'exit data' removed
  // CHECK-NEXT: unmapped at {{.*}}.cpp:[[#@LINE-4]]:1
  // CHECK: HINT: move the 'exit data' after the last use of the data, or map
}

static void sameDevice(int *Cells) {
  int *Half = Cells + 8;
#pragma omp target data map(Half[0 : 8])
#pragma omp target
  Cells[9] = 0;
  // CHECK: the device has that data at another address, in the device copy of 'Half[0:8]'
  // CHECK: HINT: a pointer only finds a section that it points into.

#pragma omp target data map(Cells[0 : 16])
#pragma omp target is_device_ptr(Cells)
  Cells[3] = 0;
  // CHECK: HINT: take 'Cells' out of its is_device_ptr or firstprivate clause

  Probe P;
  P.Filter = Cells;
#pragma omp target map(P, Cells[0 : 16])
  P.Filter[4] = Cells[0];
  // CHECK: it probably comes from 'P.Filter', which holds the host's address{{$}}
  // CHECK: HINT: a pointer is only changed to the device's address by a clause that names it. Add map(tofrom: P.Filter[0:count]).
}

static void invalid() {
  Probe *Probes = new Probe[4];
  Probes[0].Filter = nullptr;
  int Index = opaque(1);
#pragma omp target map(to : Probes[0 : 4]) map(Out)
  Out = *Probes[Index].Filter;
  // CHECK: 'Probes[1].Filter' (or the same pointer of 2 more elements), which was never set
  // CHECK: HINT: set 'Probes[1].Filter' before it is mapped

  Probes[1].Filter = iota(4);
  free(Probes[1].Filter);
#pragma omp target map(to : Probes[0 : 2]) map(Out)
  Out = Probes[Index].Filter[1];
  // CHECK: it probably comes from 'Probes[1].Filter'{{$}}
  // CHECK: HINT: the host has freed that memory
  delete[] Probes;

  int *Wild = reinterpret_cast<int *>(long(Index) << 50);
#pragma omp target map(Out)
  Out = Wild[2];
  // CHECK: 'Wild', which points to nothing on the host either: it was never set
  // CHECK-NOT: HINT
  // CHECK: SUMMARY

#pragma omp target map(Out)
  Out = *reinterpret_cast<int *>(long(Index) << 45);
  // CHECK: 0x200000000000 is not an address that the device was given
  // CHECK-EMPTY:
  // CHECK-NEXT: SUMMARY
}

__attribute__((noinline)) static void virtualCall(const Shape *Any) {
#pragma omp target map(to : Any[0 : 1]) map(Out)
  Out = Any->sides();
  // CHECK: is in the host's vtable for Square
  // CHECK-NEXT: it probably comes from the vtable pointer of '*Any'
  // CHECK: HINT: an object that the host has built cannot make virtual calls
}

int main() {
  int *Cells = iota(16);
  elsewhere(Cells);
  sameDevice(Cells);
  free(Cells);
  invalid();
  Square S;
  virtualCall(&S);
}

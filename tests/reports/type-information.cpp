// Where types come from, and what a report says without them.
// ARCHS: gfx90a
// LEVELS: -O1
// DEFINE: %{build} = %clangxx -fopenmp --offload-arch=%arch %level -fsanitize=address -Wno-openmp-mapping
// DEFINE: %{all} = env LIBOMPTARGET_ASAN=halt_on_error=0 %fails %run

// Without -g. Only the unit that has the constructor describes the class.
// RUN: %{build} -c -DCONSTRUCTOR %s -o %t.o
// RUN: %{build} %s %t.o -o %t
// RUN: %{all} 2>&1 | FileCheck %s --check-prefix=TYPED

// A kernel that never ends leaves only the host's copy to look at.
// RUN: %fails %run hang 2>&1 | FileCheck %s --check-prefix=POINTER

// A suppression may name the pointer, or the variable that holds it.
// RUN: echo 'variable:G.Cells' > %t.supp
// RUN: env LIBOMPTARGET_ASAN=suppressions=%t.supp %fails %run 2>&1 | FileCheck %s --check-prefix=HIDDEN
// RUN: echo 'variable:G' > %t.supp
// RUN: env LIBOMPTARGET_ASAN=suppressions=%t.supp %fails %run 2>&1 | FileCheck %s --check-prefix=HIDDEN
// HIDDEN-NOT: unmapped-access
// HIDDEN: heap-buffer-overflow

// RUN: %{build} -gline-tables-only %s %t.o -o %t
// RUN: %{all} 2>&1 | FileCheck %s --check-prefix=UNTYPED

struct Cell {
  int Kind, Age;
};

struct Grid {
  Grid(Cell *Cells, int Size);
  int Size;
  Cell *Cells;
};

#ifdef CONSTRUCTOR
Grid::Grid(Cell *Cells, int Size) : Size(Size), Cells(Cells) {}
#else
int main(int Argc, char **Argv) {
  Cell Cells[8] = {};
  Grid G(Cells, 8);
  volatile int Hangs = Argc > 1;
#pragma omp target map(to : G, Hangs)
  {
    G.Cells[G.Size - 1].Age = 1;
    while (Hangs)
      ;
  }
  // TYPED: it probably comes from 'G.Cells', which holds the host's address
  // POINTER: it probably comes from 'G.Cells', which holds the host's address
  // UNTYPED: it probably comes from a pointer in the device copy of 'G', which holds the host's address
  // UNTYPED: With -g, reports name the pointer.

#pragma omp target map(Cells[2 : 4])
  Cells[G.Size - 2].Age = 1;
  // TYPED: HINT: the access is to element 6; the map clause covers elements 2 to 5.
  // UNTYPED: HINT: the access is to byte 52 of the array; the map clause covers bytes 16 to 47.
}
#endif

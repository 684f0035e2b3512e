// An overflow is counted in the array's own type, and names the clause to write.
// ARCHS: gfx90a
// LEVELS: -O0 -O2
// RUN: %build
// RUN: env LIBOMPTARGET_ASAN=halt_on_error=0 %fails %run 2>&1 | FileCheck %s

#include "Test.h"

typedef struct {
  double X, Y, Z;
} Point;

typedef struct {
  int *Ids;
  Point *Points;
  int Count;
  float Weights[8];
  double *Volumes;
} Mesh;

float Table[4][8];
#pragma omp declare target(Table)

static void structs(Mesh *M, int N) {
  double Out = 0;
#pragma omp target map(to : M->Points, M->Points[ : N / 2]) map(from : Out)
  Out = M->Points[N / 2].Y;
  // CHECK: device copy of 'M->Points[:N / 2]'
  // CHECK: HINT: the access is to element 5; the map clause covers elements 0 to 4. The host has elements 0 to 9. To reach 'M->Points[5].Y', widen the section to at least map(to: M->Points[0:6]).

#pragma omp target map(to : M->Points, M->Points[ : N]) map(from : Out)
  Out = M->Points[N].Z;
  // CHECK: HINT: the access is to element 10; the map clause covers elements 0 to 9. The host has no 'M->Points[10].Z' either, so correct the index.
}

static void members(Mesh M, int N) {
  int Out = 0;
#pragma omp target map(to : M.Ids[ : N], M.Points[ : N]) map(from : Out)
  Out = M.Count;
  // CHECK: device copy of '{{M.Ids, M.Points|M.Points, M.Ids}}'
  // CHECK: HINT: the access is to 'M.Count', which the map clause leaves out. Add map(to: M.Count).

#pragma omp target map(to : M.Weights[2 : 4]) map(from : Out)
  Out = M.Weights[N / 10];
  // CHECK: HINT: the access is to element 1; the map clause covers elements 2 to 5. The host has elements 0 to 7. {{.*}} map(to: M.Weights[1:5]).
}

static void dimensions(int N) {
  typedef double Row[6];
  Row *Rows = calloc(N, sizeof(Row));
#pragma omp target map(Rows[1 : 2])
  Rows[N / 3][4] = 1;
  // CHECK: HINT: the access is to element 3; the map clause covers elements 1 to 2. {{.*}} 'Rows[3][4]', {{.*}} map(tofrom: Rows[1:3]).
  free(Rows);

  short Line[N];
#pragma omp target map(from : Line[0 : N - 1])
  Line[N - 1] = 1;
  // CHECK: HINT: the access is to element 9; the map clause covers elements 0 to 8.

  // The length of a row is not in the type.
  float Plane[N][N];
#pragma omp target map(from : Plane[0 : 2][0 : N])
  Plane[2][1] = 1;
  // CHECK: HINT: the access is to element 21; the map clause covers elements 0 to 19, counting each 'float' of each row.

  int *Jagged[3] = {0, iota(N), 0}, **Lists = Jagged;
#pragma omp target data map(to : Lists[0 : 3])
#pragma omp target map(Lists[1][0 : 4])
  Lists[1][N / 2] = 1;
  // CHECK: HINT: the access is to element 5; {{.*}} map(tofrom: Lists[1][0:6]).
  free(Jagged[1]);
}

static void variables(int N) {
#pragma omp target
  Table[N / 2 - 1][1] = 1;
  // CHECK: HINT: the access is to element 4; 'Table' has elements 0 to 3.

  Point Corners[2] = {{0}};
  double Out = 0;
#pragma omp target firstprivate(Corners) map(from : Out)
  Out = Corners[N / 5].Y;
  // CHECK: HINT: the access is to element 2; 'Corners' has elements 0 to 1.

#pragma omp target map(from : Out)
  {
    volatile Point Own[3] = {{0}};
    Out = Own[N / 3].X;
    // CHECK: HINT: the access is to element 3; 'Own' has elements 0 to 2.
  }
}

static void scopes(int N) {
  char *Field = calloc(N, 1);
  {
    Point *Field = calloc(N, sizeof(Point));
#pragma omp target map(Field[0 : 2])
    Field[N / 5].Z = 1;
    // CHECK: HINT: the access is to element 2; {{.*}} 'Field[2].Z'
#pragma omp target map(Field[0 : 3]) nowait
    Field[N / 3].X = 1;
    // CHECK: HINT: the access is to element 3; {{.*}} 'Field[3].X'
#pragma omp taskwait
    free(Field);
  }
  free(Field);
}

static void lengths(int N) {
  int *Values = iota(N);
#pragma omp target data map(Values[0 : 6])
  {
#pragma omp target update to(Values[2 : 6])
    // CHECK: HINT: {{.*}} Copy only 'Values[2:4]', or map 'Values[0:8]' in the first place.
  }
#pragma omp target enter data map(to : Values[0 : N * sizeof(int)])
  // CHECK: HINT: the map clause covers elements 0 to 39, but the host's last is 9. Map at most 'Values[0:10]'. A section's length counts elements, not bytes.
#pragma omp target exit data map(delete : Values[0 : N])
#pragma omp target enter data map(to : Values[4 : N])
  // CHECK: HINT: {{.*}} Map at most 'Values[4:6]'. A section gives its first element and its length, not its end.
  free(Values);
}

int main(void) {
  int N = opaque(10);
  Mesh M = {iota(N), calloc(N, sizeof(Point)), N};
  structs(&M, N);
  members(M, N);
  dimensions(N);
  variables(N);
  scopes(N);
  lengths(N);
  free(M.Ids);
  free(M.Points);
}

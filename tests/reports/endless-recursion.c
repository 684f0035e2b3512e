// The optimizer finds that the walk never returns.
// LEVELS: -O2
// RUN: %build
// RUN: %fails %run 2>&1 | FileCheck %s --implicit-check-not=ERROR:

static int Visits;
#pragma omp declare target(Visits)

// CHECK: ERROR: AddressSanitizer: stack-overflow on amdgpu device 0
// CHECK: #1 {{.*}} in descend {{.*}}.c:[[#@LINE+5]]:
static void descend(int Level) {
  for (int Branch = 0; Branch < 3; ++Branch) {
#pragma omp atomic
    Visits += Level;
    descend(Level + 1);
  }
}

int main(void) {
#pragma omp target teams num_teams(4)
  descend(0);
}

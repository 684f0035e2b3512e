// ARCHS: gfx90a
// LEVELS: -O2
// A semicolon is libomptarget's separator in a location.
// RUN: mkdir -p "%t.a;b" && cp %s "%t.a;b/kernels.cpp"
// RUN: %clangxx -g -fopenmp --offload-arch=%arch %level -Xarch_device -fsanitize=address "%t.a;b/kernels.cpp" -o %t
// DEFINE: %{with} = env LIBOMPTARGET_ASAN=halt_on_error=0:print_stats=1:kernels

// RUN: %{with}=first %fails %run 2>&1 | FileCheck %s --check-prefixes=FIRST,ONE --implicit-check-not=SUMMARY
// RUN: %{with}='"solver::*"' %fails %run 2>&1 | FileCheck %s --check-prefixes=SECOND,ONE --implicit-check-not=SUMMARY
// RUN: %{with}='"{first,second}"' %fails %run 2>&1 | FileCheck %s --check-prefixes=FIRST,SECOND
// RUN: %{with}=kernels.cpp %fails %run 2>&1 | FileCheck %s --check-prefixes=FIRST,SECOND
// FIRST: SUMMARY: {{.*}}a;b/kernels.cpp:{{.*}} in first
// SECOND: SUMMARY: {{.*}} in void solver::second<int>
// ONE: kernels checked: 1
// ONE-NEXT: kernels without checks: 1

// RUN: %{with}=third %run 2>&1 | FileCheck %s --check-prefix=NONE --implicit-check-not=SUMMARY
// NONE: WARNING: AddressSanitizer: no target region was checked, because kernels=third matches

static void first(int Index) {
  int Data[4];
#pragma omp target map(from : Data)
  Data[Index] = 1;
}

namespace solver {
template <typename T> static void second(int Index) {
  T Data[4];
#pragma omp target map(from : Data)
  Data[Index] = 1;
}
} // namespace solver

int main(int Argc, char **) {
  first(3 + Argc);
  solver::second<int>(3 + Argc);
}

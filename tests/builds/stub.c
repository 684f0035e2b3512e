// The library that programs are linked against has the real one's symbols and
// versions, and leads the linker to no other.
//
// DEFINE: %{list} = llvm-nm --dynamic --defined-only --just-symbol-name
// RUN: %{list} %project_build/lib/omptarget-asan/libomptarget.so > %t.real
// RUN: %{list} %project_build/lib/omptarget-asan/stubs/libomptarget.so | diff %t.real -
// RUN: %clang -fopenmp --offload-arch=gfx90a -fsanitize=address %s -o %t -Wl,--verbose \
// RUN:   2>&1 | FileCheck %s --implicit-check-not=libLLVM
// CHECK: stubs/libomptarget.so succeeded

int main(void) {
#pragma omp target
  {
  }
}

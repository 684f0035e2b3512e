// No code object needs XNACK or a hostcall buffer.
// RUN: rm -rf %t.dir && mkdir %t.dir && cd %t.dir
// RUN: %build -Wl,--save-temps
// RUN: llvm-readelf --file-header --notes *.img | FileCheck %s --implicit-check-not=hostcall --implicit-check-not=xnack+
// CHECK: Machine: {{.*AMD ?GPU}}
// CHECK: amdhsa.kernels:
// CHECK: amdhsa.target: {{ *}}amdgcn-amd-amdhsa--gfx

#include <stdlib.h>

int main(int Argc, char **Argv) {
#pragma omp target teams map(Argc)
  {
    int *Shared = malloc(sizeof(int) * Argc);
#pragma omp parallel for
    for (int I = 0; I < Argc; ++I)
      Shared[I] = I;
    free(Shared);
  }
}

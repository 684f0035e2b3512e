// ARCHS: gfx1100
// LEVELS: -O2
// DEFINE: %{build} = %clang -fopenmp --offload-arch=%arch %level -fsanitize=address %s -o %t

// Without -g, the driver adds line tables.
// RUN: %{build}
// RUN: %fails %run 2>&1 | FileCheck %s --check-prefix=LINES

// ROCr finds no symbol in a stripped image.
// RUN: %{build} -g0 -s -Xoffload-linker -s
// RUN: %if stand-in %{ %fails %run 2>&1 | FileCheck %s --check-prefix=NONE %}
// NONE: #0 {{.*}}(amdgpu-image-0+0x{{[0-9a-f]+}})
// NONE: in target region __omp_offloading_{{.*}}_main_l[[#@LINE+6]]
// NONE: is 0 bytes after the 8-byte device copy of a mapped variable
// NONE: HINT: for source lines, compile with -g

int main(int Argc, char **Argv) {
  int Values[2];
#pragma omp target map(from : Values)
  Values[2L * Argc] = 1;
  // LINES: device copy of 'Values'
  // LINES: SUMMARY: AddressSanitizer: heap-buffer-overflow {{.*}}.c:[[#@LINE-2]]:
}

// The check hook is compiled for size and few registers. A kernel that calls it
// needs neither the 32nd vector register nor its queue's address.
//
// RUN: rm -rf %t.dir && mkdir %t.dir && cd %t.dir
// RUN: %clang -O2 -fopenmp --offload-arch=gfx1100 -fsanitize=address %s -o %t \
// RUN:   -Wl,--save-temps
// RUN: llvm-readelf --notes *.img | FileCheck %s --implicit-check-not=queue_ptr
// RUN: llvm-objdump --disassemble-symbols=__omptarget_asan_scalar_check *.img \
// RUN:   | FileCheck %s --check-prefix=HOOK --implicit-check-not=s_delay_alu
//
// CHECK: .vgpr_count: {{([0-9]|10)$}}
// HOOK: s_setpc_b64

int main(int Argc, char **Argv) {
  int Values[8];
#pragma omp target map(from : Values)
  Values[Argc] = 1;
}

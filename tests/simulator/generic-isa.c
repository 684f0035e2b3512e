// Stock libomptarget 19 keeps the last ISA that is listed, and so loses the GPU.
//
// REQUIRES: llvm-19, stand-in
//
// RUN: %stock_openmp --offload-arch=gfx1100 %s -o %t
// RUN: %amdgpu-sim %t
// RUN: not --crash %amdgpu-sim --generic-isa %t 2>&1 | FileCheck %s
// CHECK: failure of target construct while offloading is mandatory

int main(void) {
  int Status = 1;
#pragma omp target map(from : Status)
  Status = 0;
  return Status;
}

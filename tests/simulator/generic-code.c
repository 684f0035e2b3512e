// Code for a whole family runs on a GPU that lists the family's ISA.
//
// REQUIRES: llvm-22, stand-in
// RUN: %stock_openmp --offload-arch=gfx11-generic %s -o %t
// RUN: %amdgpu-sim --arch gfx1101 --generic-isa %t
// RUN: %amdgpu-sim --arch gfx1102 --generic-isa %t
// RUN: not --crash %amdgpu-sim --arch gfx1102 %t
// RUN: not --crash %amdgpu-sim --arch gfx1201 --generic-isa %t

int main(void) {
  int Status = 1;
#pragma omp target map(from : Status)
  Status = 0;
  return Status;
}

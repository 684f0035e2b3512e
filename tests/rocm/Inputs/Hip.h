// As much of HIP as the tests use, for C and for HIP itself.

#ifndef TESTS_ROCM_INPUTS_HIP_H
#define TESTS_ROCM_INPUTS_HIP_H

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif

struct Dim3 {
  unsigned X, Y, Z;
};

/// A copy's direction then follows from its addresses.
enum { AnyDirection = 4 };

int hipMalloc(void *Out, size_t Size);
int hipMallocManaged(void *Out, size_t Size, unsigned Flags);
int hipHostMalloc(void *Out, size_t Size, unsigned Flags);
int hipHostRegister(void *Memory, size_t Size, unsigned Flags);
int hipHostUnregister(void *Memory);
int hipFree(void *Memory);
int hipMemcpy(void *To, const void *From, size_t Size, int Direction);
int hipMemcpy2D(void *To, size_t ToPitch, const void *From, size_t FromPitch,
                size_t Width, size_t Height, int Direction);
int hipMemset(void *To, int Byte, size_t Size);
int hipGetSymbolAddress(void *Out, const void *Symbol);
int hipLaunchKernel(const void *Kernel, struct Dim3 Groups, struct Dim3 Threads,
                    void **Arguments, size_t LdsBytes, void *Stream);
int hipDeviceSynchronize(void);
const char *hipGetErrorString(int Status);

#ifdef __cplusplus
}
#endif

static inline void expectSuccess(int Status, int Line) {
  if (!Status)
    return;
  fprintf(stderr, "line %d: %s\n", Line, hipGetErrorString(Status));
  exit(2);
}
#define HIP(Call) expectSuccess(Call, __LINE__)

#endif // TESTS_ROCM_INPUTS_HIP_H

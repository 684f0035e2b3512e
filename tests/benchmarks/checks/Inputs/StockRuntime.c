// The least that LLVM's stock inline instrumentation needs to run on a GPU: a
// shadow in which everything is addressable, and routines to report to.

#include <omp.h>
#include <stdint.h>
#include <stdlib.h>

#pragma omp begin declare target
/// In constant memory, so that reading it is a scalar load. It is weak because
/// the host's runtime has one too.
__attribute__((weak)) uintptr_t __asan_shadow_memory_dynamic_address;
#pragma omp allocate(__asan_shadow_memory_dynamic_address)                     \
    allocator(omp_const_mem_alloc)
#pragma omp end declare target

#ifdef __AMDGPU__
// A report ends the run with a memory fault. A trap would tell the optimizer
// that the call does not return, which makes the checks around it dearer.
#define DEFINE_REPORT(Name, ...)                                               \
  __attribute__((noinline)) void Name(__VA_ARGS__) {                           \
    *(volatile uintptr_t *)sizeof(Address) = Address;                          \
  }
#define DEFINE_REPORTS(Suffix, ...)                                            \
  DEFINE_REPORT(__asan_report_load##Suffix, __VA_ARGS__)                       \
  DEFINE_REPORT(__asan_report_store##Suffix, __VA_ARGS__)
#pragma omp begin declare target device_type(nohost)
DEFINE_REPORTS(1, uintptr_t Address)
DEFINE_REPORTS(2, uintptr_t Address)
DEFINE_REPORTS(4, uintptr_t Address)
DEFINE_REPORTS(8, uintptr_t Address)
DEFINE_REPORTS(16, uintptr_t Address)
DEFINE_REPORTS(_n, uintptr_t Address, uintptr_t Size)
#pragma omp end declare target
#endif

/// Shadows a window of device addresses that holds the program's image, its
/// device heap and its buffers. An access outside it faults or is reported.
__attribute__((constructor)) static void createShadow(void) {
  const size_t Scale = 8, Below = 384 << 20, Above = 640 << 20;
  const size_t Size = (Below + Above) / Scale;
  int Device = omp_get_default_device();
  uintptr_t Centre = (uintptr_t)omp_target_alloc(1, Device);
  char *Shadow = omp_target_alloc(Size, Device);
  if (!Centre || !Shadow || !omp_target_memset(Shadow, 0, Size, Device))
    abort();
  uintptr_t OfHost = __asan_shadow_memory_dynamic_address;
  __asan_shadow_memory_dynamic_address =
      (uintptr_t)Shadow - (Centre - Below) / Scale;
#pragma omp target update to(__asan_shadow_memory_dynamic_address)
  __asan_shadow_memory_dynamic_address = OfHost;
}

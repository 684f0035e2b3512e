//===- Offload.h - The harness's side that uses the device ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_INPUTS_OFFLOAD_H
#define OMPTARGET_ASAN_INPUTS_OFFLOAD_H

#include <omp.h>

/// Every access of a kernel is marked with one of these.
#define AT(Place) (Place)
#define SPAN(Pointer, Size) (Pointer)

#define VARIABLE(Id, Type, Name, Extents) Type Name Extents
#define ALLOCATE(Id, Size) malloc(Size)
#define RELEASE(Id, Pointer) free(Pointer)
#define COPY(To, From, Size) memcpy(To, From, Size)

/// The first \p Count threads of the team each run the next statement.
#define EACH_THREAD(Name, Count)                                               \
  for (int Name = omp_get_thread_num(), Once = Name < (Count); Once; Once = 0)

static inline char *baseOf(int Id) {
  return (char *)((uintptr_t)Objects[Id].Bytes - Objects[Id].Low);
}

static inline void beginTrial(void) {
  for (int Id = 0; Id < NumObjects; ++Id) {
    struct Object O = Objects[Id];
    if (O.Storage != Mapped && O.Storage != Stale)
      continue;
    char *Base = baseOf(Id);
    long Low = O.Low, Size = O.High - O.Low;
#pragma omp target enter data map(to : Base[Low : Size])
    void *Copy = omp_get_mapped_ptr(O.Bytes, omp_get_default_device());
    DevicePointers[Id] = (char *)((uintptr_t)Copy - Low);
#pragma omp target exit data map(delete : Base[Low : Size]) if (O.Storage ==   \
                                                                    Stale)
  }
}

static inline void endTrial(void) {
  for (int Id = 0; Id < NumObjects; ++Id) {
    char *Bytes = Objects[Id].Bytes;
    long Size = Objects[Id].High - Objects[Id].Low;
#pragma omp target exit data map(                                              \
        from : Bytes[0 : Size]) if (Objects[Id].Storage == Mapped)
  }
}

static inline void printFindings(void) {}

#endif // OMPTARGET_ASAN_INPUTS_OFFLOAD_H

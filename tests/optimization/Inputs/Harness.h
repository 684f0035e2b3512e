//===- Harness.h - Runs trials of generated kernels -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each line of the input is one trial:
//
//   kernel  count parameter...  count (storage low high)...
//
// An object is the bytes from low up to high, counted from its base pointer.
// The same program is built for the device (Offload.h) and as the oracle
// (Oracle.h). Both print one line of JSON for each trial, to stderr, where it
// follows the trial's reports.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_INPUTS_HARNESS_H
#define OMPTARGET_ASAN_INPUTS_HARNESS_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MaxParameters = 128, MaxObjects = 32 };

/// trials.py has the same list.
enum Storage {
  Mapped,
  /// Unmapped before the kernel starts.
  Stale,
  Global,
  /// The kernel creates it.
  Local,
  /// It has no bounds yet: the oracle is to find what the kernel touches.
  Unbounded,
};

struct Object {
  long Storage, Low, High;
  /// The host's copy, which begins with the byte at Low.
  char *Bytes;
};

/// Element types of the kernels.
struct Record {
  int First;
  short Middle[3];
  unsigned char Tag;
  int Last;
};
typedef unsigned long Unaligned __attribute__((aligned(1), may_alias));

/// Its array keeps a copy in memory until the link.
struct View {
  long Extents[1];
  char *Data;
};

static long Parameters[MaxParameters];
static struct Object Objects[MaxObjects];
static int NumObjects;
/// The base pointer of each object, as device code must use it.
static char *DevicePointers[MaxObjects];

/// Contents depend on the offset alone, so bounds do not change what is read.
static inline void fill(char *Bytes, int Id, long Offset, long Size) {
  for (long I = 0; I < Size; ++I)
    Bytes[I] = (char)((uint32_t)(Offset + I + Id * 977) * 0x9e3779b1U >> 23);
}

#ifdef ORACLE
#include "Oracle.h"
#else
#include "Offload.h"
#endif

/// Maps \p V, and has it point to the object \p Id. The host is left to believe
/// that it points to one with much more room.
static inline void repoint(struct View *V, int Id) {
  static char Decoy[1 << 16];
  char *Data = DevicePointers[Id];
  V->Data = Decoy;
#pragma omp target enter data map(to : V[0 : 1], V->Data[0 : sizeof(Decoy)])
#pragma omp target is_device_ptr(Data)
  *(volatile Unaligned *)&V->Data = (uintptr_t)Data;
}

static inline long readNumber(void) {
  long Number;
  if (scanf("%ld", &Number) != 1)
    abort();
  return Number;
}

static inline void readTrial(void) {
  for (long I = 0, Count = readNumber(); I < Count; ++I)
    Parameters[I] = readNumber();
  NumObjects = (int)readNumber();
  for (int Id = 0; Id < NumObjects; ++Id) {
    struct Object *O = &Objects[Id];
    O->Storage = readNumber();
    O->Low = readNumber();
    O->High = readNumber();
    O->Bytes = malloc(O->High - O->Low + 1);
    fill(O->Bytes, Id, O->Low, O->High - O->Low);
  }
}

/// Each kernel returns the result of its reduction, or 0.
static inline int runTrials(unsigned long (*const *Kernels)(void)) {
  setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
  for (int Kernel; scanf("%d", &Kernel) == 1;) {
    readTrial();
    beginTrial();
    unsigned long Checksum = Kernels[Kernel]();
    endTrial();
    for (struct Object *O = Objects; O < Objects + NumObjects; ++O) {
      if (O->Storage == Mapped || O->Storage == Global)
        for (long I = 0; I < O->High - O->Low; ++I)
          Checksum = Checksum * 31 + (unsigned char)O->Bytes[I];
      free(O->Bytes);
    }
    fprintf(stderr, "{\"checksum\": %lu", Checksum);
    printFindings();
    fprintf(stderr, "}\n");
  }
  return 0;
}

#endif // OMPTARGET_ASAN_INPUTS_HARNESS_H

//===- Oracle.h - The harness's side that checks on the host ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Without OpenMP a kernel is a serial program. Its pointers are made up, and
// hold the number of their object, so that every access can be checked exactly,
// however far it strays. As on the device, a bad load yields zero and a bad
// store is lost.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_INPUTS_ORACLE_H
#define OMPTARGET_ASAN_INPUTS_ORACLE_H

#define AT(Place)                                                              \
  (*(__typeof__(Place) *)checkAccess(&(Place), sizeof(Place), __LINE__))
#define SPAN(Pointer, Size) checkAccess(Pointer, Size, __LINE__)

#define BASE(Id) ((char *)((uintptr_t)((Id) + 1) << IdShift))
#define VARIABLE(Id, Type, Name, Extents)                                      \
  __typeof__(&(*(Type(*) Extents)0)[0]) Name = (void *)BASE(Id)
#define ALLOCATE(Id, Size) allocate(Id, Size)
#define RELEASE(Id, Pointer) (Findings[Id].IsFreed = 1)
#define COPY(To, From, Size) (void)0
#define EACH_THREAD(Name, Count) for (int Name = 0; Name < (Count); ++Name)

enum { IdShift = 44, MaxLines = 64, MaxAccess = 4096 };
/// An access this far from its object is in no other object.
static const unsigned long Far = 1UL << 31;
/// An Unbounded object takes in the accesses this near to its first.
static const unsigned long Cluster = 1UL << 20;

static struct Finding {
  /// The bytes that were touched, if any were.
  int IsTouched;
  long Low, High;
  /// The lines of the bad accesses.
  int NumLines, Lines[MaxLines];
  int IsFreed, UsedAfterFree, WentFar;
  /// How many bytes beyond the object an access went, unless it went far.
  unsigned long Reach;
} Findings[MaxObjects];

static inline char *baseOf(int Id) { return BASE(Id); }

static inline void *allocate(int Id, long Size) {
  Objects[Id].High = Size;
  Objects[Id].Bytes = realloc(Objects[Id].Bytes, Size + 1);
  Findings[Id].IsFreed = 0;
  return BASE(Id);
}

static inline void noteTouch(struct Finding *F, long Low, long High) {
  if (!F->IsTouched) {
    F->IsTouched = 1;
    F->Low = Low;
    F->High = High;
  } else if ((unsigned long)Low - F->Low + Cluster < 2 * Cluster) {
    F->Low = Low < F->Low ? Low : F->Low;
    F->High = High > F->High ? High : F->High;
  }
}

static inline void noteBadLine(struct Finding *F, int Line) {
  for (int I = 0; I < F->NumLines; ++I)
    if (F->Lines[I] == Line)
      return;
  if (F->NumLines == MaxLines)
    abort();
  F->Lines[F->NumLines++] = Line;
}

/// Returns where the access is to go.
static inline void *checkAccess(const void *Pointer, long Size, int Line) {
  static _Alignas(16) char Sink[MaxAccess];
  if (!Size)
    return Sink;
  uintptr_t Address = (uintptr_t)Pointer;
  int Id = (int)((Address + (1UL << (IdShift - 1))) >> IdShift & 0xff) - 1;
  if (Id < 0 || Id >= NumObjects || Size > MaxAccess)
    abort();
  const struct Object *O = &Objects[Id];
  struct Finding *F = &Findings[Id];
  long Low = (long)(Address - (uintptr_t)BASE(Id));
  long High = (long)((unsigned long)Low + Size);
  noteTouch(F, Low, High);
  if (O->Storage == Unbounded) {
    fill(Sink, Id, Low & UINT32_MAX, Size);
    return Sink;
  }

  unsigned long Beyond = 0;
  if (Low < O->Low)
    Beyond = (unsigned long)O->Low - Low;
  else if (Low > O->High - Size)
    Beyond = (unsigned long)High - O->High;
  if (Beyond >= Far)
    F->WentFar = 1;
  else if (Beyond > F->Reach)
    F->Reach = Beyond;
  if (Beyond || F->IsFreed)
    noteBadLine(F, Line);
  F->UsedAfterFree |= F->IsFreed;
  return Beyond || F->IsFreed ? memset(Sink, 0, Size)
                              : O->Bytes + (Low - O->Low);
}

static inline void beginTrial(void) {
  for (int Id = 0; Id < NumObjects; ++Id) {
    Findings[Id] = (struct Finding){.IsFreed = Objects[Id].Storage == Stale};
    DevicePointers[Id] = BASE(Id);
  }
}

static inline void endTrial(void) {}

static inline void printFindings(void) {
  fprintf(stderr, ", \"objects\": [");
  for (int Id = 0; Id < NumObjects; ++Id) {
    const struct Finding *F = &Findings[Id];
    fprintf(stderr,
            "%s{\"low\": %ld, \"high\": %ld, \"reach\": %lu, \"went_far\": %d, "
            "\"used_after_free\": %d, \"is_touched\": %d, \"lines\": [",
            Id ? ", " : "", F->Low, F->High, F->Reach, F->WentFar,
            F->UsedAfterFree, F->IsTouched);
    for (int I = 0; I < F->NumLines; ++I)
      fprintf(stderr, "%s%d", I ? ", " : "", F->Lines[I]);
    fprintf(stderr, "]}");
  }
  fprintf(stderr, "]");
}

#endif // OMPTARGET_ASAN_INPUTS_ORACLE_H

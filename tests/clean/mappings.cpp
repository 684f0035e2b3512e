// RUN: %build_plain
// RUN: %run
// RUN: %build
// RUN: %run 2>&1 | count 0
// RUN: env LIBOMPTARGET_ASAN=0 %run 2>&1 | count 0

#include "Test.h"

static void sectionsWithLowerBounds() {
  int *A = iota(4000), Sum = 0;
#pragma omp target teams distribute parallel for map(A[3000 : 50])
  for (int I = 3000; I < 3050; ++I)
    A[I] *= 2;
  EXPECT_EQ(A[3049], 6098);

  // Of these biased pointers, some are the very start of another copy.
  int *B = iota(4);
  for (int First = 1024; First < 4000; First += 1024) {
#pragma omp target data map(to : B[0 : 4]) map(to : A[First : 4])              \
    use_device_ptr(A)
#pragma omp target is_device_ptr(A) map(Sum)
    Sum += A[First];
  }
  EXPECT_EQ(Sum, 6 * 1024);
  free(A);
  free(B);
}

static void zeroLengthSections() {
  int *A = iota(20), *Middle = A + 10, *Absent = iota(1), *Null = nullptr;
  int Sum = 0, None = opaque(0);
#pragma omp target data map(to : A[5 : 10])
#pragma omp target map(A[0 : 0], Absent[0 : None], Null[0 : None]) map(Sum)
  {
    Sum = A[5] + Middle[-5] + Middle[4];
    for (int I = 0; I < None; ++I)
      Sum += Absent[I] + Null[I];
  }
  EXPECT_EQ(Sum, 24);
  free(A);
  free(Absent);
}

struct Record {
  char Tag;
  int Before[100], Low;
  double High;
  int After[100];
};

// A load of a member that is not mapped must not be speculated.
static void partlyMappedStruct() {
  Record R = {};
  R.Low = 3;
  int Never = opaque(0), Count = opaque(5);
#pragma omp target map(R.Low, R.High)
  for (int I = 0; I < Count; ++I)
    R.High += Never ? R.After[99] + R.Tag : R.Low;
  EXPECT_EQ(R.High, 15);

  int Array[100] = {};
#pragma omp target map(Array[10 : 2])
  for (int I = 0; I < Count; ++I)
    Array[10] += Never ? Array[50] : 2;
  EXPECT_EQ(Array[10], 10);
}

struct Vector {
  int Size;
  int *Data;
};
#pragma omp declare mapper(Vector V) map(V, V.Data[1 : V.Size - 1])

static void attachedPointers() {
  Vector Rows[3] = {{4, iota(4)}, {6, iota(6)}, {8, iota(8)}};
  int Sum = 0;
#pragma omp target parallel for reduction(+ : Sum) map(Rows[0 : 3])
  for (int Row = 0; Row < 3; ++Row)
    for (int I = 1; I < Rows[Row].Size; ++I)
      Sum += Rows[Row].Data[I];
  EXPECT_EQ(Sum, 6 + 15 + 28);
  for (Vector &Row : Rows)
    free(Row.Data);
}

static void overAlignedType() {
  struct alignas(2048) Page {
    int Word;
  } P = {1};
  unsigned long Address = 1;
#pragma omp target map(P, Address)
  Address = reinterpret_cast<unsigned long>(&P);
  EXPECT_EQ(Address % 2048, 0);
}

int main() {
  sectionsWithLowerBounds();
  zeroLengthSections();
  partlyMappedStruct();
  attachedPointers();
  overAlignedType();
}

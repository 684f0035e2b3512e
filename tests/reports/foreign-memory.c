// Memory that another library took from HSA.
// LEVELS: -O0 -O2
// RUN: %build %hsa
// RUN: %run 2>&1 | count 0
// RUN: %fails %run unannounced 2>&1 | FileCheck %s
// RUN: %fails %run before 2>&1 | FileCheck %s --check-prefix=PAGES
// RUN: %fails %run after 2>&1 | FileCheck %s --check-prefix=PAGES
// RUN: %fails %run unregistered 2>&1 | FileCheck %s --check-prefix=PAGES
// RUN: env LIBOMPTARGET_ASAN=allow_unmapped=1 %run unannounced

#include "HsaMemory.h"
#include "Test.h"
#include <omptarget-asan.h>
#include <sys/mman.h>

enum { Page = 4096 };

static int *allocate(void) { return allocateVram(Page); }

static void store(char *Pointer, long Index) {
#pragma omp target is_device_ptr(Pointer)
  Pointer[Index] = 1;
  // PAGES: SUMMARY: AddressSanitizer: unmapped-access {{.*}}.c:[[#@LINE-1]]:
}

static void useAddressesThatWereOurs(void) {
  // Too large for the quarantine.
  enum { Size = 300 << 20 };
  char *Ours = omp_target_alloc(Size, 0);
  omp_target_free(Ours, 0);
  char *Theirs = allocateVram(Size);
  long Offset = Ours + Size / 2 - Theirs;
  EXPECT_EQ(0 <= Offset && Offset < Size, 1);
  store(Theirs + Offset, 0);
  EXPECT_EQ(
      omp_target_memcpy(Theirs, "", 1, Offset, 0, 0, omp_get_initial_device()),
      0);
}

/// As after hipHostRegister or hipMallocManaged.
static void usePages(hsa_amd_svm_attribute_t Access) {
  char *Pages = mmap(NULL, 64 * Page, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  char *Begin = Pages + 3 * Page, *Middle = Begin + 13 * Page + 5;
  char *End = Begin + 37 * Page;
  setSvmAccess(Begin, End - Begin, Access);
  store(Middle, Begin - Middle - bug("before"));
  store(Middle, End - 1 - Middle + bug("after"));
  EXPECT_EQ(Begin[0] + End[-1], 2);
  setSvmAccess(Begin, End - Begin, HSA_AMD_SVM_ATTRIB_AGENT_NO_ACCESS);
  if (bug("unregistered"))
    store(Middle, 0);
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  int *Argument = allocate(), *Associated = allocate();
  int *Table[1] = {allocate()}, Host[4], Sum = 0;
  omp_target_associate_ptr(Host, Associated, sizeof(Host), 0, 0);
  if (!bug("unannounced"))
    ompx_asan_register_memory(Table[0], 4096);
#pragma omp target is_device_ptr(Argument) map(to : Table) map(Sum)
  {
    Argument[1] = 1;
    Host[2] = 2;
    Table[0][3] = 3;
    // CHECK: HINT: {{.*}}ompx_asan_register_memory
    // CHECK: SUMMARY: AddressSanitizer: unmapped-access {{.*}}.c:[[#@LINE-2]]:
    Sum = Argument[1] + Host[2] + Table[0][3];
  }
  EXPECT_EQ(Sum, 6);
  useAddressesThatWereOurs();
  usePages(HSA_AMD_SVM_ATTRIB_AGENT_ACCESSIBLE_IN_PLACE);
  usePages(HSA_AMD_SVM_ATTRIB_AGENT_ACCESSIBLE);
  EXPECT_EQ(ompx_asan_unregister_memory(Table[0]), -bug("unannounced"));
}

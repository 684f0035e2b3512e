// Memory that another library gets from the runtime.
//
// RUN: %stock_openmp --offload-arch=gfx90a -I%S/../support %s %hsa -o %t
// RUN: %really_free not --crash %amdgpu-sim %t 2>&1 | FileCheck %s

#include "HsaMemory.h"
#include <omp.h>
#include <stdio.h>
#include <sys/mman.h>

enum { Page = 4096 };

static void printAccess(const char *What, void *Pointer, size_t Size) {
  hsa_amd_svm_attribute_pair_t Pair = {HSA_AMD_SVM_ATTRIB_ACCESS_QUERY,
                                       firstGpu().handle};
  const char *Names[] = {"accessible", "in place", "no access"};
  fprintf(stderr, "%s: %s\n", What,
          hsa_amd_svm_attributes_get(Pointer, Size, &Pair, 1)
              ? "error"
              : Names[Pair.attribute - HSA_AMD_SVM_ATTRIB_AGENT_ACCESSIBLE]);
}

static void store(char *Pointer) {
#pragma omp target is_device_ptr(Pointer)
  *Pointer = 5;
  fprintf(stderr, "stored %d\n", *Pointer);
}

int main(void) {
  void *Freed = omp_target_alloc(8 << 20, 0);
  omp_target_free(Freed, 0);
  void *Vram = allocateVram(8 << 20);
  fprintf(stderr, "%s\n", Vram == Freed ? "reused" : "new");
  // CHECK: reused

  char *Pages = mmap(NULL, 4 * Page, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  setSvmAccess(Pages + 1, Page, HSA_AMD_SVM_ATTRIB_AGENT_ACCESSIBLE_IN_PLACE);
  setSvmAccess(Pages + 2 * Page, 1, HSA_AMD_SVM_ATTRIB_AGENT_ACCESSIBLE);
  hsa_amd_pointer_info_t Info = {.size = sizeof(Info)};
  hsa_amd_pointer_info(Pages, &Info, NULL, NULL, NULL);
  assert(Info.type == HSA_EXT_POINTER_TYPE_UNKNOWN);
  printAccess("registered", Pages + Page, Page);
  printAccess("managed", Pages + 2 * Page, Page);
  printAccess("ordinary", Pages + 3 * Page, Page);
  printAccess("managed and ordinary", Pages + 2 * Page, 2 * Page);
  printAccess("registered and managed", Pages, 3 * Page);
  printAccess("VRAM", Vram, Page);
  printAccess("unmapped", (void *)Page, Page);
  // CHECK-NEXT: registered: in place
  // CHECK-NEXT: managed: accessible
  // CHECK-NEXT: ordinary: no access
  // CHECK-NEXT: managed and ordinary: accessible
  // CHECK-NEXT: registered and managed: no access
  // CHECK-NEXT: VRAM: error
  // CHECK-NEXT: unmapped: error

  store(Pages + Page);
  setSvmAccess(Pages + Page, Page, HSA_AMD_SVM_ATTRIB_AGENT_NO_ACCESS);
  store(Pages);
  store(Pages + 2 * Page);
  store(Pages + Page);
  // CHECK-COUNT-3: stored 5
  // CHECK-NOT: stored
  // CHECK: {{[Mm]}}emory access fault
}

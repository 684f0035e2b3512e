// The simulated driver, with no runtime above it.
// RUN: %stock_clang -I%S/../support -fopenmp -I%project_build/simulator/kfd/include %s -o %t
// RUN: %rocm-sim --arch gfx90a -- %t 2>&1 | FileCheck %s --implicit-check-not=error

#include "Test.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/kfd_ioctl.h>
#include <stdint.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { Page = 4096 };

static int Kfd;
static uint32_t Gpu;

static int call(unsigned long Request, void *Arguments) {
  return ioctl(Kfd, Request, Arguments) ? errno : 0;
}

static void openDevices(void) {
  Kfd = open("/dev/kfd", O_RDWR);
  struct stat Status;
  EXPECT_EQ(fstat(Kfd, &Status), 0);
  EXPECT_EQ(S_ISREG(Status.st_mode), 1);
  EXPECT_EQ(open("/dev/dri/renderD128", O_RDWR) > 0, 1);
  EXPECT_EQ(open("/dev/dri/renderD129", O_RDWR), -1);
  EXPECT_EQ(errno, ENOENT);

  struct kfd_process_device_apertures Apertures[2];
  struct kfd_ioctl_get_process_apertures_new_args Get = {(uintptr_t)Apertures,
                                                         2};
  EXPECT_EQ(call(AMDKFD_IOC_GET_PROCESS_APERTURES_NEW, &Get), 0);
  EXPECT_EQ(Get.num_of_nodes, 1);
  EXPECT_EQ(Apertures[0].gpuvm_limit, (1L << 47) - 1);
  Gpu = Apertures[0].gpu_id;
}

static void callUnknown(void) {
  char Arguments[64] = {0};
  // CHECK: amdgpu-sim: error: the driver call AMDKFD_IOC_SMI_EVENTS is not simulated
  EXPECT_EQ(call(AMDKFD_IOC_SMI_EVENTS, Arguments), ENOTTY);
  // CHECK: amdgpu-sim: error: the driver call 0xc0044b7f is not simulated
  EXPECT_EQ(call(AMDKFD_IOWR(0x7f, int), Arguments), ENOTTY);
}

/// The age is the first word of an event's data.
static int isSet(uint32_t Id, uint64_t *Age) {
  struct kfd_event_data Data = {.event_id = Id};
  memcpy(&Data, Age, sizeof(*Age));
  struct kfd_ioctl_wait_events_args Wait = {(uintptr_t)&Data, 1};
  EXPECT_EQ(call(AMDKFD_IOC_WAIT_EVENTS, &Wait), 0);
  memcpy(Age, &Data, sizeof(*Age));
  return Wait.wait_result == KFD_IOC_WAIT_RESULT_COMPLETE;
}

static void useEvents(void) {
  struct kfd_ioctl_create_event_args Create = {.auto_reset = 1};
  EXPECT_EQ(call(AMDKFD_IOC_CREATE_EVENT, &Create), 0);
  struct kfd_ioctl_set_event_args Event = {Create.event_id};
  uint64_t First = 1, Second = 1, Ageless = 0;
  EXPECT_EQ(isSet(Event.event_id, &First), 0);
  EXPECT_EQ(call(AMDKFD_IOC_SET_EVENT, &Event), 0);
  EXPECT_EQ(isSet(Event.event_id, &First), 1);
  // It has reset itself, but a waiter that knows an earlier age sees it too.
  EXPECT_EQ(isSet(Event.event_id, &First), 0);
  EXPECT_EQ(isSet(Event.event_id, &Ageless), 0);
  EXPECT_EQ(isSet(Event.event_id, &Second), 1);
  EXPECT_EQ(call(AMDKFD_IOC_DESTROY_EVENT, &Event), 0);
  EXPECT_EQ(call(AMDKFD_IOC_SET_EVENT, &Event), EINVAL);
}

static char *mapPages(char *Address, int Count) {
  return mmap(Address, Count * Page, PROT_READ | PROT_WRITE,
              MAP_PRIVATE | MAP_ANONYMOUS | (Address ? MAP_FIXED : 0), -1, 0);
}

/// Returns the attribute that the call leaves, or a negated error.
static int svm(int Operation, char *Address, int Count, uint32_t Type) {
  uint64_t Storage[4];
  struct kfd_ioctl_svm_args *Call = (void *)Storage;
  *Call = (struct kfd_ioctl_svm_args){(uintptr_t)Address, Count * Page,
                                      Operation, 1};
  Call->attrs[0] = (struct kfd_ioctl_svm_attribute){Type, Gpu};
  int Error = call(AMDKFD_IOC_SVM, Call);
  return Error ? -Error : (int)Call->attrs[0].type;
}

static int accessTo(char *Address) {
  return svm(KFD_IOCTL_SVM_OP_GET_ATTR, Address, 1, KFD_IOCTL_SVM_ATTR_ACCESS);
}

static void useSharedPages(void) {
  enum { InPlace = KFD_IOCTL_SVM_ATTR_ACCESS_IN_PLACE };
  char *Pages = mapPages(NULL, 3);
  EXPECT_EQ(accessTo(Pages), KFD_IOCTL_SVM_ATTR_NO_ACCESS);
  EXPECT_EQ(svm(KFD_IOCTL_SVM_OP_SET_ATTR, Pages, 3, InPlace), InPlace);
  munmap(Pages + Page, Page);
  EXPECT_EQ(accessTo(Pages + Page), -EFAULT);
  EXPECT_EQ(accessTo(Pages), InPlace);
  EXPECT_EQ(accessTo(Pages + 2 * Page), InPlace);
  EXPECT_EQ(accessTo(mapPages(Pages + Page, 1)), KFD_IOCTL_SVM_ATTR_NO_ACCESS);
}

static void useBuffers(void) {
  char *Address = mapPages(NULL, 1);
  struct kfd_ioctl_alloc_memory_of_gpu_args Buffer = {
      (uintptr_t)Address, 1L << 40, .gpu_id = Gpu,
      .flags = KFD_IOC_ALLOC_MEM_FLAGS_VRAM};
  EXPECT_EQ(call(AMDKFD_IOC_ALLOC_MEMORY_OF_GPU, &Buffer), ENOMEM);
  Buffer.size = Page;
  EXPECT_EQ(call(AMDKFD_IOC_ALLOC_MEMORY_OF_GPU, &Buffer), 0);
  EXPECT_EQ(accessTo(Address), -EADDRINUSE);

  struct kfd_ioctl_map_memory_to_gpu_args Map = {Buffer.handle, (uintptr_t)&Gpu,
                                                 1};
  struct kfd_ioctl_free_memory_of_gpu_args Free = {Buffer.handle};
  EXPECT_EQ(call(AMDKFD_IOC_MAP_MEMORY_TO_GPU, &Map), 0);
  EXPECT_EQ(call(AMDKFD_IOC_FREE_MEMORY_OF_GPU, &Free), EBUSY);
  EXPECT_EQ(call(AMDKFD_IOC_UNMAP_MEMORY_FROM_GPU, &Map), 0);
  EXPECT_EQ(call(AMDKFD_IOC_FREE_MEMORY_OF_GPU, &Free), 0);
  EXPECT_EQ(call(AMDKFD_IOC_FREE_MEMORY_OF_GPU, &Free), EINVAL);
}

static void forkChild(void) {
  if (!fork()) {
    struct kfd_ioctl_get_version_args Version;
    EXPECT_EQ(call(AMDKFD_IOC_GET_VERSION, &Version), EBADF);
    openDevices();
    _exit(0);
  }
  int Status = -1;
  wait(&Status);
  EXPECT_EQ(Status, 0);
}

int main(void) {
  openDevices();
  callUnknown();
  useEvents();
  useSharedPages();
  useBuffers();
  forkChild();
  // CHECK: done
  puts("done");
}

//===- Preload.cpp - Diverts the calls that lead to a GPU -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every process under "amdgpu-sim --rocm" has this library preloaded, so it
// needs only the C library. The driver, and LLVM with it, is loaded when a
// process first opens one of the driver's files. No such path reaches the real
// kernel.
//
//===----------------------------------------------------------------------===//

#include "kfd/DeviceFiles.h"

#include <amdgpu.h>
#include <cerrno>
#include <climits>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <linux/ioctl.h>
#include <unistd.h>

using namespace amdgpusim::kfd;

/// Null until the process asks for a GPU.
static DeviceFiles *Loaded;

static DeviceFiles &driver() {
  if (DeviceFiles *Files = __atomic_load_n(&Loaded, __ATOMIC_ACQUIRE))
    return *Files;
  // If dlopen is intercepted, it ignores our own run path.
  Dl_info Self;
  ::dladdr(static_cast<const void *>(&Loaded), &Self);
  char Path[PATH_MAX];
  std::snprintf(Path, sizeof(Path), "%.*s/" AMDGPU_SIM_DRIVER,
                int(std::strrchr(Self.dli_fname, '/') - Self.dli_fname),
                Self.dli_fname);
  void *Library = ::dlopen(Path, RTLD_LAZY);
  if (!Library) {
    std::fprintf(stderr, "amdgpu-sim: error: %s\n", ::dlerror());
    std::abort();
  }
  DeviceFiles *Files = reinterpret_cast<decltype(&amdgpuSimDeviceFiles)>(
      ::dlsym(Library, "amdgpuSimDeviceFiles"))();
  __atomic_store_n(&Loaded, Files, __ATOMIC_RELEASE);
  return *Files;
}

static bool isDevice(int File) {
  DeviceFiles *Files = __atomic_load_n(&Loaded, __ATOMIC_ACQUIRE);
  return Files && Files->isDevice(File);
}

static bool isDiverted(const char *Path) {
  static const char *const Roots[] = {"/dev/kfd", "/dev/dri", "/dev/accel",
                                      "/sys/class/kfd",
                                      "/sys/devices/virtual/kfd"};
  for (const char *Root : Roots)
    if (size_t Size = std::strlen(Root); Path &&
                                         std::strncmp(Path, Root, Size) == 0 &&
                                         (Path[Size] == '/' || !Path[Size]))
      return true;
  return false;
}

/// The definition that \p Ours hides.
template <auto &Ours> static auto original(const char *Name) {
  static void *Known;
  void *Function = __atomic_load_n(&Known, __ATOMIC_RELAXED);
  if (!Function) {
    Function = ::dlsym(RTLD_NEXT, Name);
    __atomic_store_n(&Known, Function, __ATOMIC_RELAXED);
  }
  return reinterpret_cast<decltype(&Ours)>(Function);
}

// Our own names keep these apart from the C library's inline versions. On
// x86-64, a function whose name ends in 64 is the same as the one without.
#pragma GCC visibility push(default)
extern "C" {
int openFile(const char *, int, ...) __asm__("open");
int openFile64(const char *, int, ...) __asm__("open64")
    __attribute__((alias("open")));
FILE *openStream(const char *, const char *) __asm__("fopen");
FILE *openStream64(const char *, const char *) __asm__("fopen64")
    __attribute__((alias("fopen")));
DIR *openFolder(const char *) __asm__("opendir");
dirent *readFolder(DIR *) __asm__("readdir");
dirent *readFolder64(DIR *) __asm__("readdir64")
    __attribute__((alias("readdir")));
int closeFolder(DIR *) __asm__("closedir");
int control(int, unsigned long, ...) __asm__("ioctl");

int openRenderNode(int) __asm__("drmOpenRender");
int openGpu(int, uint32_t *, uint32_t *,
            void **) __asm__("amdgpu_device_initialize");
int closeGpu(void *) __asm__("amdgpu_device_deinitialize");
int fileOfGpu(void *) __asm__("amdgpu_device_get_fd");
const char *nameOfGpu(void *) __asm__("amdgpu_get_marketing_name");
int describeGpu(void *, amdgpu_gpu_info *) __asm__("amdgpu_query_gpu_info");
}
#pragma GCC visibility pop

int openFile(const char *Path, int Flags, ...) {
  if (isDiverted(Path))
    return driver().open(Path, Flags);
  va_list Rest;
  va_start(Rest, Flags);
  bool HasMode = (Flags & O_CREAT) || (Flags & O_TMPFILE) == O_TMPFILE;
  mode_t Mode = HasMode ? va_arg(Rest, mode_t) : 0;
  va_end(Rest);
  return original<openFile>("open")(Path, Flags, Mode);
}

FILE *openStream(const char *Path, const char *Mode) {
  if (!isDiverted(Path))
    return original<openStream>("fopen")(Path, Mode);
  int File = driver().open(Path, O_CLOEXEC);
  return File < 0 ? nullptr : ::fdopen(File, Mode);
}

/// The folder of the topology that this thread opened last. A real one lends it
/// its handle.
static thread_local struct {
  DIR *Handle;
  int Next;
  int Count;
  dirent Entry;
} Listing;

DIR *openFolder(const char *Path) {
  auto *Open = original<openFolder>("opendir");
  if (!isDiverted(Path))
    return Open(Path);
  int Count = driver().countEntries(Path);
  if (Count < 0)
    return nullptr;
  Listing = {Open("/"), 0, Count, {}};
  return Listing.Handle;
}

dirent *readFolder(DIR *Handle) {
  if (Handle != Listing.Handle)
    return original<readFolder>("readdir")(Handle);
  if (Listing.Next == Listing.Count)
    return nullptr;
  dirent &Entry = Listing.Entry;
  Entry.d_type = DT_DIR;
  Entry.d_reclen = sizeof(Entry);
  std::snprintf(Entry.d_name, sizeof(Entry.d_name), "%d", Listing.Next++);
  return &Entry;
}

int closeFolder(DIR *Handle) {
  if (Handle == Listing.Handle)
    Listing.Handle = nullptr;
  return original<closeFolder>("closedir")(Handle);
}

int control(int File, unsigned long Request, ...) {
  va_list Rest;
  va_start(Rest, Request);
  void *Arguments = va_arg(Rest, void *);
  va_end(Rest);
  bool IsForGpu = _IOC_TYPE(Request) == 'K' || _IOC_TYPE(Request) == 'd';
  if (IsForGpu && isDevice(File))
    return driver().control(Request, Arguments);
  return original<control>("ioctl")(File, Request, Arguments);
}

int openRenderNode(int Minor) {
  char Path[32];
  std::snprintf(Path, sizeof(Path), "/dev/dri/renderD%d", Minor);
  return driver().open(Path, O_CLOEXEC);
}

/// All the GPUs are alike, so one handle serves.
int openGpu(int File, uint32_t *Major, uint32_t *Minor, void **Handle) {
  if (!isDevice(File))
    return -ENODEV;
  *Major = 3;
  *Minor = 54;
  *Handle = &driver();
  return 0;
}

int closeGpu(void *) { return 0; }
int fileOfGpu(void *) { return driver().renderNode(); }
const char *nameOfGpu(void *) { return driver().productName(); }

int describeGpu(void *, amdgpu_gpu_info *Gpu) {
  driver().describe(*Gpu);
  return 0;
}

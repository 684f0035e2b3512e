//===- DeviceFiles.cpp - The files through which a GPU is reached ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "kfd/DeviceFiles.h"

#include "common/Messages.h"
#include "kfd/Driver.h"

#include "llvm/Support/FileSystem.h"

#include <amdgpu.h>
#include <amdgpu_drm.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;

namespace amdgpusim::kfd {

namespace {

class SimulatedFiles final : public DeviceFiles {
public:
  int open(const char *Path, int Flags) override;
  int countEntries(const char *Path) override;
  bool isDevice(int File) override;
  int control(unsigned long Request, void *Arguments) override;
  int renderNode() override { return driver().File; }
  const char *productName() override {
    return driver().Arch.ProductName.data();
  }
  void describe(amdgpu_gpu_info &Gpu) override;

private:
  Driver &driver();

  std::mutex Mutex;
  std::atomic<Driver *> Current = nullptr;
  /// A forked child cannot use its parent's GPUs, but can open its own.
  std::atomic<pid_t> Owner = 0;
};

} // namespace

static int failWith(int Code) {
  errno = Code;
  return -1;
}

Driver &SimulatedFiles::driver() {
  std::lock_guard Lock(Mutex);
  if (Owner != ::getpid()) {
    Expected<Driver *> Created = Driver::create();
    if (!Created) {
      printError(toString(Created.takeError()));
      ::_exit(Failed);
    }
    Current = *Created;
    Owner = ::getpid();
  }
  return *Current;
}

static StringRef pathInTopology(StringRef Path) {
  return Path.split("/kfd/kfd/topology/").second;
}

static int openText(StringRef Text) {
  int File = ::memfd_create("topology", MFD_CLOEXEC);
  if (File >= 0 && ::pwrite(File, Text.data(), Text.size(), 0) < 0) {
    ::close(File);
    return failWith(EIO);
  }
  return File;
}

int SimulatedFiles::open(const char *Name, int Flags) {
  StringRef Path = Name;
  if (StringRef Rest = pathInTopology(Path); !Rest.empty()) {
    std::optional<StringRef> Text = driver().Nodes.read(Rest);
    return Text ? openText(*Text) : failWith(ENOENT);
  }
  unsigned Minor = 0;
  if (Path != "/dev/kfd" &&
      (!Path.consume_front("/dev/dri/renderD") ||
       Path.getAsInteger(10, Minor) ||
       Minor - FirstRenderMinor >= driver().Options.Devices))
    return failWith(ENOENT);
  return ::fcntl(driver().File, Flags & O_CLOEXEC ? F_DUPFD_CLOEXEC : F_DUPFD,
                 0);
}

int SimulatedFiles::countEntries(const char *Path) {
  if (StringRef Rest = pathInTopology(Path); !Rest.empty())
    if (std::optional<unsigned> Count = driver().Nodes.countEntries(Rest))
      return *Count;
  return failWith(ENOENT);
}

bool SimulatedFiles::isDevice(int File) {
  sys::fs::file_status Ours, Theirs;
  return Current && !sys::fs::status(Current.load()->File, Ours) &&
         !sys::fs::status(File, Theirs) &&
         Ours.getUniqueID() == Theirs.getUniqueID();
}

int SimulatedFiles::control(unsigned long Request, void *Arguments) {
  Status Result =
      Owner == ::getpid() ? Current.load()->call(Request, Arguments) : EBADF;
  return Result ? failWith(Result) : 0;
}

/// The driver's own numbers, which Debian 12's headers do not all have.
static uint32_t familyId(Family Kind) {
  switch (Kind) {
  case Family::Rdna2:
    return AMDGPU_FAMILY_NV;
  case Family::Rdna3:
    return 145;
  case Family::Rdna4:
    return 152;
  default:
    return AMDGPU_FAMILY_AI;
  }
}

void SimulatedFiles::describe(amdgpu_gpu_info &Gpu) {
  const Architecture &Arch = driver().Arch;
  Gpu = {};
  Gpu.asic_id = Arch.ChipId;
  Gpu.family_id = familyId(Arch.Kind);
  Gpu.num_shader_engines = Arch.ShaderEngines;
  Gpu.cu_active_number = Arch.ComputeUnits;
  Gpu.max_engine_clk = Arch.ClockMHz * 1000;
  Gpu.gpu_counter_freq = TimestampHz / 1000;
}

DeviceFiles *amdgpuSimDeviceFiles() {
  static SimulatedFiles Files;
  return &Files;
}

} // namespace amdgpusim::kfd

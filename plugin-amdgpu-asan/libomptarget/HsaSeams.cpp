//===- HsaSeams.cpp - The HSA runtime, and its GPUs -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HsaSeams.h"
#include "LeakRoots.h"
#include "Library.h"
#include "PluginDevice.h"
#include "PluginManager.h"
#include "Sanitizer.h"
#include "Seams.h"
#include "hsa.h"
#include "hsa_ext_amd.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include <dlfcn.h>
#include <link.h>
#include <set>

using namespace llvm;
using namespace omptarget_asan;

/// Only ROCm's development package has the second.
static constexpr const char *LibraryNames[] = {"libhsa-runtime64.so.1",
                                               "libhsa-runtime64.so"};

namespace {
struct HsaRuntime {
  /// Empty if none was loaded.
  std::string Path;
  /// Why it cannot be used, if so.
  std::string Problem;
};
} // namespace

static std::atomic<bool> IsHsaInitialized;

/// Returns an empty path if none of \p Folders has the library.
static std::string findInFolders(ArrayRef<StringRef> Folders) {
  for (StringRef Folder : Folders)
    for (StringRef Name : LibraryNames)
      if (std::string Path = (Folder + "/" + Name).str(); sys::fs::exists(Path))
        return Path;
  return "";
}

static std::string chooseLibrary() {
  SmallVector<StringRef> Folders;
  SplitString(std::getenv("LD_LIBRARY_PATH"), Folders, ":;");
  if (std::string Path = findInFolders(Folders); !Path.empty())
    return Path;
  // HIP may have brought one, and two cannot share the driver.
  if (dlopen(LibraryNames[0], RTLD_LAZY | RTLD_NOLOAD))
    return LibraryNames[0];
  for (StringRef Prefix :
       {StringRef(std::getenv("ROCM_PATH")), StringRef("/opt/rocm")})
    if (std::string Path =
            findInFolders({(Prefix + "/lib").str(), (Prefix + "/lib64").str()});
        !Prefix.empty() && !Path.empty())
      return Path;
  return LibraryNames[0];
}

static HsaRuntime loadHsaRuntime() {
  // LLVM closes its libraries at exit. That would orphan what ROCr's globals
  // hold, which LeakSanitizer then reports, and unmap its threads' code.
  void *Handle =
      dlopen(chooseLibrary().c_str(), RTLD_LAZY | RTLD_GLOBAL | RTLD_NODELETE);
  if (!Handle)
    return {"", std::string("no HSA runtime could be loaded (") + dlerror() +
                    "); install ROCm, or set ROCM_PATH"};
  link_map *Library = nullptr;
  dlinfo(Handle, RTLD_DI_LINKMAP, static_cast<void *>(&Library));
  std::string Path = Library->l_name;
  // This call dates a runtime without starting it. Older ones cannot drive
  // most of the GPUs that LLVM compiles for. An unchecked program gets what
  // stock LLVM gives it.
  if (seam::isEnabled() &&
      !dlsym(Handle, "hsa_amd_memory_async_copy_on_engine"))
    return {Path, Path + " is too old to be used; install ROCm 5.7 or later, "
                         "or set ROCM_PATH"};
  return {Path, ""};
}

static const HsaRuntime &hsaRuntime() {
  static const auto *Loaded = new HsaRuntime(loadHsaRuntime());
  return *Loaded;
}

const char *seam::openHsaRuntime() {
  return hsaRuntime().Problem.empty() ? hsaRuntime().Path.c_str() : nullptr;
}

void seam::hsaInitReturned(bool Succeeded) {
  IsHsaInitialized = Succeeded;
  if (Succeeded)
    std::atexit(exposeRuntimeMemoryToLeakCheck);
}

/// As in "gfx90a:sramecc+:xnack-".
using TargetSet = std::set<std::string>;

static hsa_status_t addOwnTarget(hsa_isa_t Isa, void *Targets) {
  uint32_t Length = 0;
  hsa_isa_get_info_alt(Isa, HSA_ISA_INFO_NAME_LENGTH, &Length);
  std::string Name(Length, '\0');
  hsa_isa_get_info_alt(Isa, HSA_ISA_INFO_NAME, Name.data());
  static_cast<TargetSet *>(Targets)->emplace(
      StringRef(Name).split("--").second.rtrim('\0'));
  return HSA_STATUS_INFO_BREAK;
}

Xnack omptarget_asan::xnackOf(uint64_t Agent) {
  TargetSet Own;
  hsa_agent_iterate_isas({Agent}, addOwnTarget, &Own);
  std::string Target = join(Own, "");
  if (StringRef(Target).contains(":xnack+"))
    return Xnack::On;
  return StringRef(Target).contains(":xnack-") ? Xnack::Off
                                               : Xnack::Unsupported;
}

static std::string describeMachine() {
  const HsaRuntime &Runtime = hsaRuntime();
  if (!Runtime.Problem.empty())
    return Runtime.Problem;
  if (!IsHsaInitialized)
    return Runtime.Path + " sees no GPU, as it did not start; it needs access "
                          "to the driver's /dev/kfd";
  TargetSet Targets;
  hsa_iterate_agents(
      [](hsa_agent_t Agent, void *Targets) {
        hsa_agent_iterate_isas(Agent, addOwnTarget, Targets);
        return HSA_STATUS_SUCCESS;
      },
      &Targets);
  return Runtime.Path + " sees " +
         (Targets.empty() ? "no GPU" : join(Targets, ", "));
}

static std::string targetOf(const object::ELFObjectFileBase &Image) {
  std::string Target = Image.tryGetCPUName().value_or("an unknown GPU").str();
  auto AddFeature = [&](const char *Name, unsigned On, unsigned Off) {
    unsigned Value = Image.getPlatformFlags() & (On | Off);
    if (Value == On || Value == Off)
      Target += Name + std::string(Value == On ? "+" : "-");
  };
  AddFeature(":sramecc", ELF::EF_AMDGPU_FEATURE_SRAMECC_ON_V4,
             ELF::EF_AMDGPU_FEATURE_SRAMECC_OFF_V4);
  AddFeature(":xnack", ELF::EF_AMDGPU_FEATURE_XNACK_ON_V4,
             ELF::EF_AMDGPU_FEATURE_XNACK_OFF_V4);
  return Target;
}

static TargetSet programTargets() {
  TargetSet Targets;
  for (::DeviceImageTy &Registered : PM->deviceImages()) {
    StringRef Bytes = bytesOf(Registered.getExecutableImage());
    auto File =
        expectedToOptional(object::ELF64LEObjectFile::create({Bytes, ""}));
    if (File && File->getArch() == Triple::amdgcn)
      Targets.insert(targetOf(*File));
  }
  return Targets;
}

std::string seam::explainMissingGPU() {
  TargetSet Targets = programTargets();
  if (Targets.empty())
    return "this program has no code for an AMD GPU";
  return "no AMD GPU can run this program. It has code for " +
         join(Targets, ", ") + ", and " + describeMachine() +
         ". To simulate a GPU, run it as: amdgpu-sim -- PROGRAM";
}

void seam::lacksMandatoryDevice() {
  if (isEnabled())
    Sanitizer::get().faults().warnOnce(explainMissingGPU());
}

uint64_t seam::largestStack(uint64_t Agent, uint64_t NumTeams,
                            uint32_t NumThreads) {
  // libomptarget's headers lack these two, and ROCm 5 the second.
  constexpr uint32_t NumShaderEngines = 0xA00C, NumXCCs = 0xA111;
  constexpr uint64_t MaxPerWave = 8387584, PoolPerXCC = uint64_t(4) << 30;
  auto Query = [&](uint32_t Attribute) -> uint64_t {
    uint32_t Value = 1;
    hsa_agent_get_info({Agent}, hsa_agent_info_t(Attribute), &Value);
    return Value;
  };
  // Short of scratch memory, ROCr runs fewer teams at once, down to one on each
  // compute unit. It provides for as many on every shader engine.
  uint64_t Teams = std::min(alignTo(NumTeams, Query(NumShaderEngines)),
                            Query(HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT));
  uint64_t Lanes =
      Teams * alignTo(NumThreads, Query(HSA_AGENT_INFO_WAVEFRONT_SIZE));
  return alignDown(
      std::min(MaxPerWave / 64, Query(NumXCCs) * PoolPerXCC / Lanes), 16);
}

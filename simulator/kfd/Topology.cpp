//===- Topology.cpp - The driver's files in sysfs -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "kfd/Topology.h"

#include "llvm/Support/FormatVariadic.h"

#include <linux/kfd_sysfs.h>
#include <sys/sysinfo.h>
#include <unistd.h>

using namespace llvm;

namespace amdgpusim::kfd {

static constexpr unsigned CpuNode = 0;
static unsigned nodeOf(unsigned Device) { return CpuNode + 1 + Device; }

Topology::Topology(const Architecture &Arch, const Config &Options)
    : Arch(Arch), Options(Options) {
  Files["generation_id"] = "1\n";
  addFile("system_properties",
          {{"platform_oem", 0}, {"platform_id", 0}, {"platform_rev", 0}});
  Folders["nodes"] = 1 + Options.Devices;
  addCpu();
  for (unsigned Device = 0; Device < Options.Devices; ++Device)
    addGpu(Device);
}

std::optional<unsigned> Topology::deviceOf(uint32_t GpuId) const {
  unsigned Device = GpuId - gpuId(0);
  return Device < Options.Devices ? std::optional(Device) : std::nullopt;
}

std::optional<StringRef> Topology::read(StringRef Path) const {
  auto Found = Files.find(Path);
  return Found == Files.end() ? std::nullopt
                              : std::optional<StringRef>(Found->second);
}

std::optional<unsigned> Topology::countEntries(StringRef Path) const {
  auto Found = Folders.find(Path.rtrim('/'));
  return Found == Folders.end() ? std::nullopt : std::optional(Found->second);
}

void Topology::addFile(const Twine &Path, Properties Values) {
  std::string &Text = Files[Path.str()];
  for (auto [Name, Value] : Values)
    Text += formatv("{0} {1}\n", Name, Value);
}

static std::string pathIn(unsigned Node, StringRef Name) {
  return formatv("nodes/{0}/{1}", Node, Name);
}

void Topology::append(unsigned Node, StringRef Folder, Properties Values) {
  std::string Path = pathIn(Node, Folder);
  addFile(Path + "/" + Twine(Folders[Path]++) + "/properties", Values);
}

unsigned Topology::count(unsigned Node, StringRef Folder) const {
  return Folders.lookup(pathIn(Node, Folder));
}

void Topology::addLink(StringRef Folder, unsigned From, unsigned To) {
  uint64_t Flags = HSA_IOLINK_FLAGS_ENABLED;
  if (!Options.PcieAtomics)
    Flags |=
        HSA_IOLINK_FLAGS_NO_ATOMICS_32_BIT | HSA_IOLINK_FLAGS_NO_ATOMICS_64_BIT;
  if (To != CpuNode)
    Flags |= HSA_IOLINK_FLAGS_NON_COHERENT;
  constexpr uint64_t WeightOfHop = 20;
  append(From, Folder,
         {{"type", HSA_IOLINK_TYPE_PCIEXPRESS},
          {"node_from", From},
          {"node_to", To},
          {"weight",
           From == CpuNode || To == CpuNode ? WeightOfHop : 2 * WeightOfHop},
          {"flags", Flags}});
}

void Topology::addCpu() {
  append(CpuNode, "mem_banks",
         {{"heap_type", HSA_MEM_HEAP_TYPE_SYSTEM},
          {"size_in_bytes", ::get_phys_pages() * ::getpagesize()}});
  if (Options.LargeBar)
    for (unsigned Device = 0; Device < Options.Devices; ++Device)
      addLink("io_links", CpuNode, nodeOf(Device));
  Files[pathIn(CpuNode, "gpu_id")] = "0\n";
  addFile(pathIn(CpuNode, "properties"),
          {{"cpu_cores_count", ::get_nprocs()},
           {"simd_count", 0},
           {"mem_banks_count", count(CpuNode, "mem_banks")},
           {"io_links_count", count(CpuNode, "io_links")},
           {"p2p_links_count", 0},
           {"gfx_target_version", 0}});
}

/// "gfx90a" is 90010.
static uint64_t targetVersion(StringRef Name) {
  unsigned Major = 0, Rest = 0;
  Name.drop_front(strlen("gfx")).drop_back(2).getAsInteger(10, Major);
  Name.take_back(2).getAsInteger(16, Rest);
  return Major * 10000 + Rest / 16 * 100 + Rest % 16;
}

static uint64_t capabilities(const Architecture &Arch) {
  // With it, ROCr takes a queue's exceptions from the driver.
  constexpr uint64_t DebugFirmware = 0x20000000;
  return HSA_CAP_DOORBELL_TYPE_2_0 << HSA_CAP_DOORBELL_TYPE_TOTALBITS_SHIFT |
         HSA_CAP_SVMAPI_SUPPORTED | DebugFirmware |
         (Arch.isRdna() ? 0 : HSA_CAP_SRAM_EDCSUPPORTED);
}

void Topology::addGpu(unsigned Device) {
  const unsigned Node = nodeOf(Device);
  append(Node, "mem_banks",
         {{"heap_type", Options.LargeBar ? HSA_MEM_HEAP_TYPE_FB_PUBLIC
                                         : HSA_MEM_HEAP_TYPE_FB_PRIVATE},
          {"size_in_bytes", Arch.MemoryBytes}});
  for (auto [Index, Bytes] : enumerate(CacheBytes))
    append(Node, "caches",
           {{"level", Index + 1},
            {"size", Bytes / 1024},
            {"cache_line_size", CacheLineBytes},
            {"type", HSA_CACHE_TYPE_DATA | HSA_CACHE_TYPE_HSACU}});
  addLink("io_links", Node, CpuNode);
  for (unsigned Peer = 0; Peer < Options.Devices; ++Peer)
    if (Peer != Device)
      addLink("p2p_links", Node, nodeOf(Peer));

  const uint32_t ArraysPerEngine = Arch.isRdna() ? 2 : 1;
  const uint32_t Arrays = Arch.ShaderEngines * ArraysPerEngine;
  Files[pathIn(Node, "gpu_id")] = formatv("{0}\n", gpuId(Device));
  addFile(
      pathIn(Node, "properties"),
      {{"cpu_cores_count", 0},
       {"simd_count", Arch.ComputeUnits * Arch.SimdsPerComputeUnit},
       {"mem_banks_count", count(Node, "mem_banks")},
       {"caches_count", count(Node, "caches")},
       {"io_links_count", count(Node, "io_links")},
       {"p2p_links_count", count(Node, "p2p_links")},
       {"max_waves_per_simd", WavesPerComputeUnit / Arch.SimdsPerComputeUnit},
       {"lds_size_in_kb", Arch.MaxLdsBytes / 1024},
       {"wave_front_size", Arch.WaveSize},
       {"array_count", Arrays},
       {"simd_arrays_per_engine", ArraysPerEngine},
       {"cu_per_simd_array", divideCeil(Arch.ComputeUnits, Arrays)},
       {"simd_per_cu", Arch.SimdsPerComputeUnit},
       {"max_slots_scratch_cu", WavesPerComputeUnit},
       {"gfx_target_version", targetVersion(Arch.Name)},
       {"vendor_id", 0x1002},
       {"device_id", Arch.ChipId},
       {"location_id", Node << 8},
       {"drm_render_minor", FirstRenderMinor + Device},
       {"unique_id", Node},
       {"num_sdma_engines", 2},
       {"num_sdma_queues_per_engine", 8},
       {"num_cp_queues", 24},
       {"max_engine_clk_fcompute", Arch.ClockMHz},
       {"capability", capabilities(Arch)},
       {"num_xcc", Arch.Xccs}});
}

} // namespace amdgpusim::kfd

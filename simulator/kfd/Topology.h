//===- Topology.h - The driver's files in sysfs -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_KFD_TOPOLOGY_H
#define SIMULATOR_KFD_TOPOLOGY_H

#include "common/Architecture.h"
#include "common/Config.h"

#include "llvm/ADT/StringMap.h"

#include <optional>

namespace amdgpusim::kfd {

constexpr unsigned FirstRenderMinor = 128;

/// One CPU node, and then a node for each GPU.
class Topology {
public:
  Topology(const Architecture &Arch, const Config &Options);

  /// The driver's calls name a GPU by a hash, which is never 0.
  static uint32_t gpuId(unsigned Device) { return 0x6000 + Device; }
  std::optional<unsigned> deviceOf(uint32_t GpuId) const;

  /// Paths start below the folder "topology".
  std::optional<llvm::StringRef> read(llvm::StringRef Path) const;
  /// Nothing, unless \p Path is a folder of numbered folders.
  std::optional<unsigned> countEntries(llvm::StringRef Path) const;

private:
  using Properties = llvm::ArrayRef<std::pair<const char *, uint64_t>>;

  void addFile(const llvm::Twine &Path, Properties Values);
  void append(unsigned Node, llvm::StringRef Folder, Properties Values);
  unsigned count(unsigned Node, llvm::StringRef Folder) const;
  void addLink(llvm::StringRef Folder, unsigned From, unsigned To);
  void addCpu();
  void addGpu(unsigned Device);

  const Architecture &Arch;
  const Config &Options;
  llvm::StringMap<std::string> Files;
  llvm::StringMap<unsigned> Folders;
};

} // namespace amdgpusim::kfd

#endif // SIMULATOR_KFD_TOPOLOGY_H

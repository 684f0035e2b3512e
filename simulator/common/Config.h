//===- Config.h - What the launcher tells the runtime -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_COMMON_CONFIG_H
#define SIMULATOR_COMMON_CONFIG_H

#include "llvm/Support/Error.h"

#include <cstdint>
#include <optional>
#include <string>

namespace amdgpusim {

struct Architecture;

/// The statuses that env(1) uses, which a program is unlikely to return.
enum ExitStatus { Failed = 125, CannotRun = 126, NotFound = 127 };

/// The machine to simulate. It travels in one environment variable, so that it
/// reaches the processes that a script or an MPI launcher starts.
struct Config {
  static constexpr const char *Variable = "AMDGPU_SIM_CONFIG";
  static constexpr uint64_t MaxDevices = 16;
  static constexpr uint64_t MaxThreads = 256;

  /// If empty, each process takes the one that it was built for.
  std::string Arch;
  std::string StatsFile;
  /// The prefix of AMD's runtime. Only the launcher has it.
  std::optional<std::string> Rocm;
  uint64_t Devices = 1;
  uint64_t Seed = 0;
  /// Host threads that run workgroups; 0 means one for each core.
  uint64_t Threads = 0;
  /// Workgroups of one dispatch that can have started and not finished.
  uint64_t ResidentGroups = 32;
  bool AscendingAddresses = false;
  bool LargeBar = false;
  bool GenericIsa = false;
  bool PcieAtomics = false;
  /// Whether a GPU retries an access to a page that it was not given.
  bool Xnack = false;
  bool Apu = false;
  bool Verbose = false;

  llvm::Error validate() const;
  /// The GPU to simulate, once Arch is known.
  llvm::Expected<const Architecture &> architecture() const;
  /// Whether XNACK is on in this process, if its GPU is \p Gpu.
  bool hasXnack(const Architecture &Gpu) const;
  std::string serialize() const;
  static llvm::Expected<Config> parse(llvm::StringRef Text);
};

} // namespace amdgpusim

#endif // SIMULATOR_COMMON_CONFIG_H

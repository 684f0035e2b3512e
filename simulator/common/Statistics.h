//===- Statistics.h - The counts that --stats writes ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_COMMON_STATISTICS_H
#define SIMULATOR_COMMON_STATISTICS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>

namespace amdgpusim {

/// Totals over all dispatches of one kernel. They order nothing, so every
/// access is relaxed.
struct KernelCounts {
  std::atomic<uint64_t> Launches = 0;
  std::atomic<uint64_t> Instructions = 0;
  std::atomic<uint64_t> MemoryOps = 0;
};

/// Thread-safe. A process can end by _exit() or a signal, which leave no time
/// to write anything, so a regular file is kept current as the program runs.
class Statistics {
public:
  Statistics() = default;
  Statistics(const Statistics &) = delete;
  ~Statistics();

  /// Opens and empties \p Path. Without this, nothing is written.
  llvm::Error open(llvm::StringRef Path);

  /// The result lives as long as this object.
  KernelCounts &kernel(llvm::StringRef Name);
  void noteDeviceBytes(uint64_t InUse);

  /// Brings the file up to date, if it is one that can be rewritten.
  void update();
  /// Like update(), but at most once in a few milliseconds.
  void updateIfStale();
  /// Writes the file for the last time, whatever its kind.
  void finish();

private:
  std::string toJson() const;
  void write();

  std::atomic<bool> IsRewritable = false;
  std::atomic<uint64_t> LastWritten = 0;

  std::mutex Mutex;
  int File = -1;
  uint64_t PeakDeviceBytes = 0;
  std::map<std::string, KernelCounts> Kernels;
};

} // namespace amdgpusim

#endif // SIMULATOR_COMMON_STATISTICS_H

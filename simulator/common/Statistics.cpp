//===- Statistics.cpp - The counts that --stats writes --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "common/Statistics.h"

#include "common/Architecture.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"

#include <fcntl.h>
#include <unistd.h>

using namespace llvm;

namespace amdgpusim {

Statistics::~Statistics() {
  if (File >= 0)
    ::close(File);
}

Error Statistics::open(StringRef Path) {
  std::lock_guard Lock(Mutex);
  // Rewriting the program's own output would destroy it.
  for (int Stream : {STDOUT_FILENO, STDERR_FILENO})
    if (sys::fs::equivalent(Path, "/dev/fd/" + Twine(Stream))) {
      File = ::fcntl(Stream, F_DUPFD_CLOEXEC, 0);
      return Error::success();
    }
  if (std::error_code Code = sys::fs::openFileForWrite(Path, File))
    return createFileError(Path, Code);
  IsRewritable = sys::fs::is_regular_file(Path);
  if (IsRewritable)
    write();
  return Error::success();
}

KernelCounts &Statistics::kernel(StringRef Name) {
  std::lock_guard Lock(Mutex);
  return Kernels[json::isUTF8(Name) ? Name.str() : json::fixUTF8(Name)];
}

void Statistics::noteDeviceBytes(uint64_t InUse) {
  std::lock_guard Lock(Mutex);
  if (InUse <= PeakDeviceBytes)
    return;
  PeakDeviceBytes = InUse;
  if (IsRewritable)
    write();
}

void Statistics::update() {
  if (!IsRewritable)
    return;
  std::lock_guard Lock(Mutex);
  write();
}

void Statistics::updateIfStale() {
  constexpr uint64_t Period = TimestampHz / 200;
  if (IsRewritable && timestamp() - LastWritten > Period)
    update();
}

void Statistics::finish() {
  std::lock_guard Lock(Mutex);
  write();
}

std::string Statistics::toJson() const {
  uint64_t TotalInstructions = 0, TotalMemoryOps = 0;
  json::Array List;
  for (const auto &[Name, Counts] : Kernels) {
    uint64_t Launches = Counts.Launches.load(std::memory_order_relaxed);
    uint64_t Instructions = Counts.Instructions.load(std::memory_order_relaxed);
    uint64_t MemoryOps = Counts.MemoryOps.load(std::memory_order_relaxed);
    TotalInstructions += Instructions;
    TotalMemoryOps += MemoryOps;
    List.push_back(json::Object{{"name", Name},
                                {"launches", Launches},
                                {"instructions", Instructions},
                                {"memory_ops", MemoryOps}});
  }

  std::string Text;
  raw_string_ostream Stream(Text);
  json::OStream(Stream, /*IndentSize=*/2)
      .value(json::Object{{"instructions", TotalInstructions},
                          {"memory_ops", TotalMemoryOps},
                          {"peak_device_bytes", PeakDeviceBytes},
                          {"kernels", std::move(List)}});
  return Text + '\n';
}

void Statistics::write() {
  if (File < 0)
    return;
  // The text never shrinks, so one call replaces all of it.
  std::string Text = toJson();
  ssize_t Written = IsRewritable ? ::pwrite(File, Text.data(), Text.size(), 0)
                                 : ::write(File, Text.data(), Text.size());
  LastWritten = timestamp();
  if (Written == ssize_t(Text.size()))
    return;
  errs() << "amdgpu-sim: error: cannot write the statistics: "
         << (Written < 0 ? errnoAsErrorCode().message() : "short write")
         << '\n';
  ::close(std::exchange(File, -1));
}

} // namespace amdgpusim

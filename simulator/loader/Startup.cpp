//===- Startup.cpp - What a process does to get its GPUs ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "loader/Startup.h"

#include "common/Messages.h"
#include "loader/EmbeddedImages.h"

#include <cstdlib>
#include <unistd.h>

using namespace llvm;

namespace amdgpusim {

Expected<Config> readConfig() {
  const char *Text = std::getenv(Config::Variable);
  if (!Text)
    return createStringError("this library works only under amdgpu-sim");
  Expected<Config> Options = Config::parse(Text);
  if (!Options)
    return Options.takeError();
  // Only now, when a program may have opened the library with its device code.
  if (Options->Arch.empty()) {
    if (Error Err =
            findEmbeddedArchitecture(*Options).moveInto(Options->Arch)) {
      printError(toString(std::move(Err)));
      ::_exit(Failed);
    }
  }
  return Options;
}

Expected<Statistics &> startStatistics(const Config &Options) {
  static Statistics *Current;
  // A forked child has a stale copy of the counts.
  static pid_t Owner;

  auto Stats = std::make_unique<Statistics>();
  if (!Options.StatsFile.empty())
    if (Error Err = Stats->open(Options.StatsFile))
      return Err;
  Owner = ::getpid();
  if (!std::exchange(Current, Stats.release()))
    std::atexit([] {
      if (::getpid() == Owner)
        Current->finish();
    });
  return *Current;
}

} // namespace amdgpusim

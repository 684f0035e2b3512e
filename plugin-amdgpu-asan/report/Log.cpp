//===- Log.cpp - Where reports are written --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Log.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include <cstdio>
#include <unistd.h>

using namespace llvm;
using namespace omptarget_asan;

static std::string hostName() {
  char Name[256] = "";
  gethostname(Name, sizeof(Name) - 1);
  return Name;
}

/// As the launcher tells it, so that MPI need not be linked or started.
static std::string mpiRank() {
  for (const char *Variable : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK",
                               "PALS_RANKID", "SLURM_PROCID"})
    if (std::optional<std::string> Rank = sys::Process::GetEnv(Variable))
      return *Rank;
  return "0";
}

Log::Log(StringRef Pattern) {
  if (Pattern.empty() || Pattern == "stderr" || Pattern == "stdout") {
    Descriptor = Pattern == "stdout" ? STDOUT_FILENO : STDERR_FILENO;
    return;
  }
  SmallString<128> Expanded;
  while (!Pattern.empty()) {
    if (Pattern.consume_front("%p")) {
      Expanded += std::to_string(getpid());
    } else if (Pattern.consume_front("%h")) {
      Expanded += hostName();
    } else if (Pattern.consume_front("%r")) {
      Expanded += mpiRank();
    } else {
      Expanded += Pattern.front();
      Pattern = Pattern.drop_front(Pattern.starts_with("%%") ? 2 : 1);
    }
  }
  // The program may change its folder later.
  (void)sys::fs::make_absolute(Expanded);
  Path = Expanded.str();
}

Error Log::describe(std::error_code Code) const {
  if (!Code)
    return Error::success();
  return createStringError("cannot write to log_path '" + Path +
                           "': " + Code.message());
}

Error Log::probe() const {
  if (Descriptor)
    return Error::success();
  if (sys::fs::is_directory(Path))
    return describe(std::make_error_code(std::errc::is_a_directory));
  return describe(sys::fs::access(
      sys::fs::exists(Path) ? Path : sys::path::parent_path(Path),
      sys::fs::AccessMode::Write));
}

Error Log::write(StringRef Text) const {
  // What the program printed before the bug comes first, and is not lost.
  std::fflush(stdout);
  int File = Descriptor.value_or(-1);
  if (!Descriptor)
    if (std::error_code Code = sys::fs::openFileForWrite(
            Path, File, sys::fs::CD_OpenAlways, sys::fs::OF_Append))
      return describe(Code);

  raw_fd_ostream OS(File, /*shouldClose=*/!Descriptor, /*unbuffered=*/true);
  OS << Text;
  std::error_code Code = OS.error();
  OS.clear_error();
  return describe(Code);
}

bool Log::isTerminal() const {
  return Descriptor && sys::Process::FileDescriptorIsDisplayed(*Descriptor);
}

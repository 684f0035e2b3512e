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
#include <thread>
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

Log::Log(StringRef Pattern) : Pattern(Pattern) {
  if (Pattern.empty() || Pattern == "stderr" || Pattern == "stdout")
    Descriptor = Pattern == "stdout" ? STDOUT_FILENO : STDERR_FILENO;
  // The program may change its folder later.
  else if (SmallString<128> Current; !sys::fs::current_path(Current))
    Folder = Current.str();
}

std::string Log::path() const {
  SmallString<128> Expanded;
  StringRef Rest = Pattern;
  while (!Rest.empty()) {
    if (Rest.consume_front("%p")) {
      Expanded += std::to_string(getpid());
    } else if (Rest.consume_front("%h")) {
      Expanded += hostName();
    } else if (Rest.consume_front("%r")) {
      Expanded += mpiRank();
    } else {
      Expanded += Rest.front();
      Rest = Rest.drop_front(Rest.starts_with("%%") ? 2 : 1);
    }
  }
  if (Folder.empty() || sys::path::is_absolute(Expanded))
    return Expanded.str().str();
  SmallString<128> Absolute(Folder);
  sys::path::append(Absolute, Expanded);
  return Absolute.str().str();
}

Error Log::describe(std::error_code Code) const {
  if (!Code)
    return Error::success();
  return createStringError("cannot write to log_path '" + path() +
                           "': " + Code.message());
}

Error Log::probe() const {
  if (Descriptor)
    return Error::success();
  std::string Path = path();
  if (sys::fs::is_directory(Path))
    return describe(std::make_error_code(std::errc::is_a_directory));
  return describe(sys::fs::access(
      sys::fs::exists(Path) ? Path : sys::path::parent_path(Path),
      sys::fs::AccessMode::Write));
}

/// The thread that holds the stream may be waiting for us in a signal handler.
static void flushUnlessHeld(std::FILE *Stream) {
  for (int Attempt = 0; Attempt < 100; ++Attempt) {
    if (ftrylockfile(Stream) == 0) {
      std::fflush(Stream);
      funlockfile(Stream);
      return;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

Error Log::write(StringRef Text) const {
  // What the program printed before the bug comes first, and is not lost.
  flushUnlessHeld(stdout);
  int File = Descriptor.value_or(-1);
  if (!Descriptor)
    if (std::error_code Code = sys::fs::openFileForWrite(
            path(), File, sys::fs::CD_OpenAlways, sys::fs::OF_Append))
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

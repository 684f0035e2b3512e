//===- FlangCommand.cpp - Runs Flang's jobs -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FlangCommand.h"
#include "Flang.h"
#include "JobEdit.h"
#include "clang/Driver/Driver.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace clang::driver;
using namespace llvm;
using namespace omptarget_asan;

namespace {
class FlangCommand : public Command {
public:
  FlangCommand(const Command &Job, Compilation &C, bool HidesVersionWarning)
      : Command(Job), C(C), HidesVersionWarning(HidesVersionWarning) {}

  int Execute(ArrayRef<std::optional<StringRef>>, std::string *Error,
              bool *HasFailed) const override;

private:
  Compilation &C;
  bool HidesVersionWarning;
};
} // namespace

int FlangCommand::Execute(ArrayRef<std::optional<StringRef>>,
                          std::string *Error, bool *HasFailed) const {
  std::string Log = C.getDriver().GetTemporaryPath("flang", "log");
  int Status =
      Command::Execute({std::nullopt, std::nullopt, Log}, Error, HasFailed);
  auto File = MemoryBuffer::getFile(Log);
  std::ignore = sys::fs::remove(Log);
  StringRef Messages = File ? (*File)->getBuffer() : "";

  if (Status && Messages.contains("must have a !dbg location")) {
    errs() << "flang: warning: Flang fails to give '"
           << getInputInfos().front().getBaseInput()
           << "' debug information, so reports will have fewer of its lines "
              "and names\n";
    FlangCommand Again(*this);
    JobEdit(C, Again).removeAll("-debug-info-kind=");
    return Again.Execute({}, Error, HasFailed);
  }
  if (!Messages.empty())
    for (StringRef Line : split(Messages.rtrim('\n'), '\n'))
      if (!HidesVersionWarning || !Line.contains("flang is still incomplete"))
        errs() << Line << '\n';
  return Status;
}

void omptarget_asan::superviseFlang(Compilation &C, bool HidesVersionWarning) {
  // The list has no way to replace a job.
  for (auto &Job : const_cast<JobList::list_type &>(C.getJobs().getJobs()))
    if (runsFlang(*Job))
      Job = std::make_unique<FlangCommand>(*Job, C, HidesVersionWarning);
}

//===- JobEdit.h - Changes the arguments of one job -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_DRIVER_JOBEDIT_H
#define OMPTARGET_ASAN_DRIVER_JOBEDIT_H

#include "clang/Driver/Compilation.h"
#include "clang/Driver/Job.h"
#include "llvm/Option/ArgList.h"

namespace omptarget_asan {

/// A job's arguments, which are written back when the edit ends.
class JobEdit {
public:
  JobEdit(const clang::driver::Compilation &C, clang::driver::Command &Job)
      : C(C), Job(Job), Args(Job.getArguments()) {}
  JobEdit(const JobEdit &) = delete;
  ~JobEdit() { Job.replaceArguments(std::move(Args)); }

  const clang::driver::Command &job() const { return Job; }
  llvm::opt::ArgStringList &args() { return Args; }

  /// A copy that lasts as long as the job.
  const char *save(const llvm::Twine &Arg) const {
    return C.getArgs().MakeArgString(Arg);
  }
  void append(const llvm::Twine &Arg) { Args.push_back(save(Arg)); }
  void appendOnce(const llvm::Twine &Arg) {
    if (!llvm::is_contained(Args, Arg.str()))
      append(Arg);
  }
  void appendLLVMOption(const llvm::Twine &Option) {
    append("-mllvm");
    append(Option);
  }
  void prepend(const llvm::Twine &Arg) { Args.insert(Args.begin(), save(Arg)); }
  void removeAll(llvm::StringRef Prefix) {
    llvm::erase_if(
        Args, [&](llvm::StringRef Arg) { return Arg.starts_with(Prefix); });
  }
  bool has(llvm::StringRef Prefix) const {
    return llvm::any_of(
        Args, [&](llvm::StringRef Arg) { return Arg.starts_with(Prefix); });
  }

private:
  const clang::driver::Compilation &C;
  clang::driver::Command &Job;
  llvm::opt::ArgStringList Args;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_DRIVER_JOBEDIT_H

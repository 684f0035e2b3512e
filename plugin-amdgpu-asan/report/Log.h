//===- Log.h - Where reports are written ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_REPORT_LOG_H
#define OMPTARGET_ASAN_REPORT_LOG_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace omptarget_asan {

/// Each text goes out in one write, so that other threads and ranks cannot cut
/// into it.
class Log {
public:
  /// \p Pattern is the value of log_path.
  explicit Log(llvm::StringRef Pattern);

  /// Whether write() can be expected to work. It creates no file.
  llvm::Error probe() const;
  llvm::Error write(llvm::StringRef Text) const;
  bool isTerminal() const;

  static Log standardError() { return Log("stderr"); }

private:
  llvm::Error describe(std::error_code Code) const;

  std::string path() const;

  /// A relative pattern starts from Folder. It is expanded late, since a
  /// forked child has its own %p.
  std::string Folder, Pattern;
  /// If the path names a standard stream.
  std::optional<int> Descriptor;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_REPORT_LOG_H

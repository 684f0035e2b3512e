//===- Symbolizer.h - From addresses to source lines ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_REPORT_SYMBOLIZER_H
#define OMPTARGET_ASAN_REPORT_SYMBOLIZER_H

#include "program/TargetRegion.h"
#include "report/StackTrace.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include <memory>
#include <optional>

namespace llvm::symbolize {
class LLVMSymbolizer;
} // namespace llvm::symbolize

namespace omptarget_asan {

class DebugInfo;
class Image;

/// The source's name for the function \p Symbol of \p File; for a kernel or an
/// outlined region, that of the function that holds the directive.
std::string functionNameOf(llvm::StringRef Symbol, llvm::StringRef File);

/// Gives stacks as the user wrote them: with inlined frames, and without those
/// of the OpenMP runtime or of the functions that Clang makes for directives.
class Symbolizer {
public:
  /// Without \p UsesDebugInfo, a frame is only a module and an offset.
  explicit Symbolizer(bool UsesDebugInfo, bool FindsFullPaths = false);
  ~Symbolizer();

  void addImage(const Image &I) { Images.push_back(&I); }
  /// The image that holds \p Address, or null.
  const Image *imageAt(uint64_t Address) const;
  void forgetImage(const Image &I);

  StackTrace hostStack(const Event &E);
  /// Ends with a frame for \p Region, if given.
  StackTrace deviceStack(llvm::ArrayRef<uint64_t> ReturnAddresses,
                         const TargetRegion *Region);
  /// The same for frames that are still under their linkage names.
  StackTrace deviceStack(const StackTrace &Raw, const TargetRegion *Region);

  /// The linkage name of the host's global at \p Address, or empty.
  std::string hostSymbolAt(uint64_t Address);

  struct HostPlace {
    /// Valid until an image is forgotten.
    DebugInfo &Module;
    uint64_t Offset;
  };
  /// Where \p Address is in the host's debug information.
  std::optional<HostPlace> findPlace(uint64_t Address);
  /// The same for the directive or call \p E.
  std::optional<HostPlace> findPlace(const Event &E);

private:
  /// Without the runtimes' frames, and under the source's names.
  StackTrace asWritten(const StackTrace &Raw);
  template <typename FileT>
  void appendFrames(StackTrace &Stack, StackFrame Frame, const FileT &File);

  bool UsesDebugInfo;
  bool FindsFullPaths;
  std::vector<const Image *> Images;
  std::unique_ptr<llvm::symbolize::LLVMSymbolizer> Backend;
  /// A backend gives paths in only one style.
  std::unique_ptr<llvm::symbolize::LLVMSymbolizer> FullPathBackend;
  /// By path. Null for a file that cannot be read.
  llvm::StringMap<std::unique_ptr<DebugInfo>> Modules;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_REPORT_SYMBOLIZER_H

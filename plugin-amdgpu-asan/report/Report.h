//===- Report.h - A bug, as a value -----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A report holds facts, and refers to nothing that may change or go away.
// Explanation puts them into words when it is printed.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_REPORT_REPORT_H
#define OMPTARGET_ASAN_REPORT_REPORT_H

#include "omptarget-asan/Memory.h"
#include "program/Event.h"
#include "report/StackTrace.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <algorithm>
#include <functional>
#include <optional>
#include <variant>

namespace omptarget_asan {

class Explanation;

enum class BugKind {
#define BUG_KIND(Id, Name) Id,
#include "report/BugKinds.def"
};

llvm::StringRef nameOf(BugKind Kind);
llvm::SmallVector<llvm::StringRef> allKindNames();

/// "file:line:column", or failing that "(module+offset)".
std::string placeOf(const StackFrame &Frame);

/// The least range that holds \p A and \p B.
inline abi::Range hullOf(abi::Range A, abi::Range B) {
  return {std::min(A.Begin, B.Begin), std::max(A.End, B.End)};
}

/// What the program did.
struct Access {
  enum Type {
    Read,
    Write,
    Call,
    Free,
    Allocation,
    StackGrowth,
    Leak,
    Map,
    Trap,
    /// A read or a write.
    Unknown,
    Failure
  };
  enum Side { NoCopy, HostSide, DeviceSide };

  Type Kind = Read;
  std::optional<uint64_t> Address = std::nullopt;
  std::optional<uint64_t> Size = std::nullopt;
  /// For one end of a copy, whose memory it is given as.
  Side CopyEnd = NoCopy;

  abi::Range bytes() const;
};

struct DeviceThread {
  uint32_t Team = 0;
  uint32_t Thread = 0;
};

/// Some thread of some kernel.
struct UnknownThread {};

struct HostThread {
  /// As Event::thread().
  unsigned Thread = 0;
  /// The item of a clause that it is working on, if any.
  llvm::StringRef Item = "";
};

/// An earlier directive or call, with its stack symbolized.
struct PastEvent {
  SourceLocation Directive;
  /// None for what a kernel did.
  std::optional<unsigned> Thread;
  StackTrace Stack;
};

/// The memory that an access hit, or has left.
struct MemoryObject {
  enum Type {
    DeviceCopy,
    Firstprivate,
    /// From omp_target_alloc or its like, which Name names.
    Explicit,
    Global,
    TeamShared,
    Private,
    DynamicLDS,
    DeviceMalloc,
    DeviceHeap,
    RuntimeBuffer,
    ImageData,
    ImageCode,
    Foreign,
    /// Released so long ago that only its addresses are known.
    Forgotten,
    /// The host's side of a mapping.
    HostCopy,
    HostHeap,
    HostStack,
    HostGlobal,
  };

  Type Kind = Forgotten;
  abi::Range Addresses = {};
  llvm::StringRef Name = "";
  SourceLocation Declaration = {};
  /// Such as "tofrom", if a map clause made it.
  llvm::StringRef MapType = "";
  std::optional<PastEvent> Created = std::nullopt;
  std::optional<PastEvent> Released = std::nullopt;
  /// What a device copy holds, where Clang's name for it says less.
  std::string Contents = "";
};

/// Why an access is bad. This variant is open: it holds any struct of facts
/// that has `void explain(Explanation &) const`, so each family of checks keeps
/// its causes in its own folder. An empty one means that the cause is unknown.
class Cause {
public:
  Cause() = default;
  template <typename FactsT, typename = decltype(&FactsT::explain)>
  Cause(FactsT Facts)
      : Explain([Facts = std::move(Facts)](Explanation &Out) {
          Facts.explain(Out);
        }) {}

  void explain(Explanation &Out) const {
    if (Explain)
      Explain(Out);
  }

private:
  std::function<void(Explanation &)> Explain;
};

struct Report {
  BugKind Kind = BugKind::UnmappedAccess;
  int Device = 0;
  Access What;
  std::variant<DeviceThread, HostThread, UnknownThread> Who;
  StackTrace Stack;
  /// How often this site has done it.
  uint64_t Count = 1;

  /// The variable that suppressions match, as the source has it, if known.
  std::string Variable;
  /// For a bad pointer inside that variable: its own name, if known.
  std::string Pointer;
  std::optional<MemoryObject> Object;
  Cause Why;

  /// Also sets Variable, if \p O is one of the device's.
  void setObject(MemoryObject O);

  /// The innermost frame of the user's own code; failing that, the innermost.
  const StackFrame *userFrame() const;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_REPORT_REPORT_H

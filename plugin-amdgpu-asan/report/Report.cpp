//===- Report.cpp - A bug, as a value -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Report.h"
#include "program/Event.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace omptarget_asan;

StringRef omptarget_asan::nameOf(BugKind Kind) {
  switch (Kind) {
  case BugKind::HeapBufferOverflow:
    return "heap-buffer-overflow";
  case BugKind::HeapUseAfterFree:
    return "heap-use-after-free";
  case BugKind::UnmappedAccess:
    return "unmapped-access";
  case BugKind::NullDereference:
    return "null-dereference";
  case BugKind::GlobalBufferOverflow:
    return "global-buffer-overflow";
  case BugKind::SharedBufferOverflow:
    return "shared-buffer-overflow";
  case BugKind::StackBufferOverflow:
    return "stack-buffer-overflow";
  case BugKind::StackUseAfterScope:
    return "stack-use-after-scope";
  case BugKind::StackOverflow:
    return "stack-overflow";
  case BugKind::UseAfterPoison:
    return "use-after-poison";
  case BugKind::DoubleFree:
    return "double-free";
  case BugKind::BadFree:
    return "bad-free";
  case BugKind::OutOfMemory:
    return "out-of-memory";
  case BugKind::TransferOverflow:
    return "transfer-overflow";
  case BugKind::DeviceLeak:
    return "device-leak";
  }
  llvm_unreachable("unknown kind");
}

SmallVector<StringRef> omptarget_asan::allKindNames() {
  SmallVector<StringRef> Names;
  for (int Kind = 0; Kind <= int(BugKind::Last); ++Kind)
    Names.push_back(nameOf(BugKind(Kind)));
  return Names;
}

std::string omptarget_asan::placeOf(const StackFrame &Frame) {
  if (Frame.Line)
    return SourceLocation{Frame.File, Frame.Line, Frame.Column}.str();
  if (Frame.Module.empty())
    return "(<unknown module>)";
  return formatv("({0}+{1:x})", Frame.Module, Frame.Offset);
}

static bool isUserCode(const StackFrame &Frame) {
  StringRef File = Frame.File;
  return Frame.Line && !File.starts_with("/usr/include/") &&
         !File.contains("/include/c++/") && !File.contains("/lib/clang/");
}

const StackFrame *Report::culprit() const {
  auto It = find_if(Stack, isUserCode);
  if (It == Stack.end())
    It = Stack.begin();
  return It == Stack.end() ? nullptr : &*It;
}

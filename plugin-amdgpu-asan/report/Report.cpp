//===- Report.cpp - A bug, as a value -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Report.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ErrorHandling.h"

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
  }
  llvm_unreachable("unknown kind");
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

//===- Report.cpp - A bug, as a value -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Report.h"
#include "program/Event.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace omptarget_asan;

static constexpr StringLiteral KindNames[] = {
#define BUG_KIND(Id, Name) Name,
#include "report/BugKinds.def"
};

StringRef omptarget_asan::nameOf(BugKind Kind) { return KindNames[int(Kind)]; }

SmallVector<StringRef> omptarget_asan::allKindNames() {
  return to_vector_of<StringRef>(KindNames);
}

abi::Range Access::bytes() const {
  return {Address.value_or(0),
          SaturatingAdd(Address.value_or(0), Size.value_or(0))};
}

void Report::setObject(MemoryObject O) {
  if (O.Kind != MemoryObject::Explicit && O.Kind < MemoryObject::HostHeap)
    Variable = O.Name;
  Object = std::move(O);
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

const StackFrame *Report::userFrame() const {
  auto It = find_if(Stack, isUserCode);
  if (It == Stack.end())
    It = Stack.begin();
  return It == Stack.end() ? nullptr : &*It;
}

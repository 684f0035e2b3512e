//===- Tables.cpp - What an image tells of its accesses -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Tables.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::races;
using abi::races::SiteTable;

/// Returns false if \p Bytes ends too soon.
template <typename T>
static bool readAt(StringRef Bytes, uint64_t Offset, T &Object) {
  Bytes = Bytes.substr(Offset, sizeof(T));
  copy(Bytes, reinterpret_cast<char *>(&Object));
  return Bytes.size() == sizeof(T);
}

std::optional<KernelEffects> races::effectsOf(const Image &I,
                                              StringRef Kernel) {
  StringRef Bytes = I.tableNamed(Kernel + KernelEffects::Suffix);
  abi::races::KernelEffects Header;
  if (!readAt(Bytes, 0, Header))
    return std::nullopt;
  return KernelEffects{Header, arrayRefFromStringRef(Bytes.substr(
                                   sizeof(Header), Header.NumArguments))};
}

uint32_t races::countSites(const Image &I) {
  SiteTable Header;
  return readAt(I.tableNamed(SiteTable::Name), 0, Header) ? Header.NumSites : 0;
}

std::optional<Site> races::findSite(const Image &I, uint32_t Index) {
  StringRef Bytes = I.tableNamed(SiteTable::Name);
  abi::races::Site Entry;
  if (Index >= countSites(I) ||
      !readAt(Bytes, sizeof(SiteTable) + Index * sizeof(Entry), Entry))
    return std::nullopt;
  return Site{Entry, intern(Bytes.substr(Entry.Frames).split('\0').first)};
}

StackTrace Site::stack() const {
  StackTrace Stack;
  for (StringRef Line : split(Text, '\n')) {
    SmallVector<StringRef, 4> Fields(split(Line, '\t'));
    if (Fields.size() != 4)
      continue;
    StackFrame &Frame = Stack.emplace_back();
    Frame.Function = Fields[0];
    Frame.File = sys::path::remove_leading_dotslash(Fields[1]);
    to_integer(Fields[2], Frame.Line);
    to_integer(Fields[3], Frame.Column);
  }
  return Stack;
}

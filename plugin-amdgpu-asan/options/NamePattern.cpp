//===- NamePattern.cpp - A glob over names in the source ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "NamePattern.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace omptarget_asan;

Expected<NamePattern> NamePattern::create(StringRef Text, Braces Meaning) {
  constexpr size_t MaxAlternatives = 1024;
  NamePattern Result;
  Result.Text = std::make_shared<std::string>(Text);
  Expected<GlobPattern> Glob =
      GlobPattern::create(*Result.Text, Meaning == Braces::Literal
                                            ? std::nullopt
                                            : std::optional(MaxAlternatives));
  if (Glob)
    Result.Glob = std::move(*Glob);
  else if (Error E = Glob.takeError(); Text.contains("[]"))
    consumeError(std::move(E));
  else
    return E;
  return Result;
}

bool NamePattern::matches(StringRef Name) const {
  return !Name.empty() && (Name == *Text || (Glob && Glob->match(Name)));
}

/// Also tries what follows each \p Separator.
bool NamePattern::matchesTail(StringRef Name, StringRef Separator) const {
  for (; !Name.empty(); Name = Name.split(Separator).second)
    if (matches(Name))
      return true;
  return false;
}

bool NamePattern::matchesFunction(StringRef Demangled) const {
  // A template's name is demangled with its return type.
  StringRef Name = Demangled.rsplit('(').first;
  StringRef Template = Name.split('<').first;
  return matches(Demangled) || matchesTail(Name, "::") ||
         matchesTail(Template, " ") || matchesTail(Template, "::");
}

bool NamePattern::matchesFile(StringRef Path) const {
  SmallString<128> Clean = Path;
  sys::path::remove_dots(Clean, /*remove_dot_dot=*/true);
  // What "./" stood for when the pattern was written is not known.
  for (StringRef Spelling : {Path, Clean.str()})
    for (StringRef Tail = Spelling; !Tail.empty();
         Tail = Tail.split('/').second)
      if (matches(Tail) ||
          (text().starts_with("./") && matches(("./" + Tail).str())))
        return true;
  return false;
}

//===- Suppressions.cpp - Reports that the user has waived ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Suppressions.h"
#include "options/Options.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace omptarget_asan;

/// Reads no more than it must, since \p Path may be endless.
static Expected<std::string> readAtMost(StringRef Path, size_t Limit) {
  Expected<sys::fs::file_t> File = sys::fs::openNativeFileForRead(Path);
  if (!File)
    return File.takeError();
  auto Close = make_scope_exit([&] { sys::fs::closeFile(*File); });
  std::string Contents(Limit + 1, '\0');
  for (size_t Size = 0; Size <= Limit;) {
    Expected<size_t> Count = sys::fs::readNativeFile(
        *File, {&Contents[Size], Contents.size() - Size});
    if (!Count)
      return Count.takeError();
    if (!*Count)
      return Contents.substr(0, Size);
    Size += *Count;
  }
  return createStringError("larger than the limit of " + Twine(Limit) +
                           " bytes");
}

Expected<Suppressions> Suppressions::load(StringRef Path) {
  Expected<std::string> Contents = readAtMost(Path, MaxFileSize);
  Expected<Suppressions> Parsed =
      Contents ? parse(*Contents) : Contents.takeError();
  if (!Parsed)
    return createStringError("suppressions file '" + Path +
                             "': " + toString(Parsed.takeError()));
  return Parsed;
}

Error Suppressions::addRule(StringRef Line) {
  auto [Head, Tail] = Line.split(':');
  std::string Type = Head.trim().lower();
  StringRef Pattern = Tail.trim();
  if (Pattern.empty() || Line.contains('\0'))
    return createStringError("expected type:pattern");

  SmallVector<StringRef> Kinds = allKindNames();
  SmallVector<StringRef> Types = {"kind", "function", "file", "variable"};
  append_range(Types, Kinds);
  if (!is_contained(Types, Type))
    return createStringError("unknown type '" + Type + "'" +
                             suggest(Type, Types));

  Rule &New = Rules.emplace_back(Rule{Type, Pattern.str(), std::nullopt, 0});
  Expected<GlobPattern> Glob = GlobPattern::create(New.Text);
  if (Glob)
    New.Glob = std::move(*Glob);
  else if (Error E = Glob.takeError(); Pattern.contains("[]"))
    consumeError(std::move(E));
  else
    return E;

  if (Type == "kind" && none_of(Kinds, [&](StringRef Kind) {
        return New.Glob && New.Glob->match(Kind);
      }))
    return createStringError("no kind matches '" + Pattern + "'" +
                             suggest(Pattern, Kinds));
  return Error::success();
}

Expected<Suppressions> Suppressions::parse(StringRef Contents) {
  std::string Converted;
  if (ArrayRef<char> Bytes(Contents.data(), Contents.size());
      hasUTF16ByteOrderMark(Bytes)) {
    if (!convertUTF16ToUTF8String(Bytes, Converted))
      return createStringError("line 1: not valid UTF-16");
    Contents = Converted;
  }
  Contents.consume_front("\xef\xbb\xbf");

  Suppressions Result;
  for (unsigned Number = 1; !Contents.empty(); ++Number) {
    StringRef Line =
        Contents.take_until([](char C) { return C == '\n' || C == '\r'; });
    Contents = Contents.drop_front(Line.size());
    Contents.consume_front("\r");
    Contents.consume_front("\n");

    Line = Line.take_front(std::min(Line.find(" #"), Line.find("\t#"))).trim();
    if (Line.empty() || Line.starts_with("#"))
      continue;
    if (Error E = Result.addRule(Line))
      return createStringError("line " + Twine(Number) + ": " +
                               toString(std::move(E)));
  }
  return Result;
}

static bool matchesText(const Suppressions::Rule &Rule, StringRef Text) {
  return !Text.empty() &&
         (Text == Rule.Text || (Rule.Glob && Rule.Glob->match(Text)));
}

/// Also tries what follows each \p Separator, so that a path needs no folders.
static bool matchesTail(const Suppressions::Rule &Rule, StringRef Text,
                        StringRef Separator) {
  for (; !Text.empty(); Text = Text.split(Separator).second)
    if (matchesText(Rule, Text))
      return true;
  return false;
}

static bool matchesFunction(const Suppressions::Rule &Rule,
                            StringRef Function) {
  // A template's name is demangled with its return type.
  StringRef Name = Function.rsplit('(').first;
  StringRef Template = Name.split('<').first;
  return matchesText(Rule, Function) || matchesTail(Rule, Name, "::") ||
         matchesTail(Rule, Template, " ") || matchesTail(Rule, Template, "::");
}

static bool matches(const Suppressions::Rule &Rule, const Report &R) {
  if (Rule.Type == "kind")
    return matchesText(Rule, nameOf(R.Kind));
  auto Covers = [&](StringRef Type) {
    return Rule.Type == Type || Rule.Type == nameOf(R.Kind);
  };
  if (Covers("variable") &&
      (matchesText(Rule, R.Variable) ||
       matchesText(Rule, StringRef(R.Variable).split('[').first)))
    return true;
  return any_of(R.Stack, [&](const StackFrame &Frame) {
    return (Covers("function") && matchesFunction(Rule, Frame.Function)) ||
           (Covers("file") && matchesTail(Rule, Frame.File, "/"));
  });
}

bool Suppressions::suppress(const Report &R) {
  auto It = find_if(Rules, [&](const Rule &Each) { return matches(Each, R); });
  if (It != Rules.end())
    ++It->NumUses;
  return It != Rules.end();
}

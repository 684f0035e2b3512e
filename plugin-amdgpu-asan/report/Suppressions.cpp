//===- Suppressions.cpp - Reports that the user leaves out ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Suppressions.h"
#include "options/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include <unistd.h>

using namespace llvm;
using namespace omptarget_asan;

/// Reads no more than it must, since \p File may be endless.
static Expected<std::string> readAtMost(sys::fs::file_t File, size_t Limit) {
  std::string Contents(Limit + 1, '\0');
  for (size_t Size = 0; Size <= Limit;) {
    Expected<size_t> Count = sys::fs::readNativeFile(
        File, {&Contents[Size], Contents.size() - Size});
    if (!Count)
      return Count.takeError();
    if (!*Count)
      return Contents.substr(0, Size);
    Size += *Count;
  }
  return createStringError("larger than the limit of " + Twine(Limit) +
                           " bytes");
}

static Expected<std::string> readFile(StringRef Path, size_t Limit) {
  Expected<sys::fs::file_t> File = sys::fs::openNativeFileForRead(Path);
  if (!File)
    return File.takeError();
  Expected<std::string> Contents = readAtMost(*File, Limit);
  close(*File);
  return Contents;
}

Expected<Suppressions> Suppressions::load(StringRef Path) {
  Expected<std::string> Contents = readFile(Path, MaxFileSize);
  Expected<Suppressions> Parsed =
      Contents ? parse(*Contents) : Contents.takeError();
  if (!Parsed)
    return createStringError("suppressions file '" + Path +
                             "': " + toString(Parsed.takeError()));
  return Parsed;
}

/// A '#' with no blank before it begins a comment too, but it may also be a
/// part of a file's name. So \p Text is read both ways.
static Expected<SmallVector<NamePattern, 1>> patternsOf(StringRef Text) {
  SmallVector<NamePattern, 1> Patterns;
  StringRef Head = Text.split('#').first;
  // To read *#1.c as * would hide every report.
  if (Head != Text && Head.find_first_not_of('*') != StringRef::npos)
    if (std::optional<NamePattern> Cut =
            expectedToOptional(NamePattern::create(Head)))
      Patterns.push_back(*Cut);
  Expected<NamePattern> Whole = NamePattern::create(Text);
  if (Whole)
    Patterns.push_back(*Whole);
  else if (Patterns.empty())
    return Whole.takeError();
  else
    consumeError(Whole.takeError());
  return Patterns;
}

Error Suppressions::addRule(StringRef Line) {
  auto [Head, Tail] = Line.split(':');
  std::string Type = Head.trim().lower();
  StringRef Text = Tail.trim();
  if (Text.empty() || Line.contains('\0'))
    return createStringError("expected type:pattern");

  SmallVector<StringRef> Kinds = allKindNames();
  SmallVector<StringRef> Types = {"kind", "function", "file", "variable"};
  append_range(Types, Kinds);
  if (!is_contained(Types, Type))
    return createStringError("unknown type '" + Type + "'" +
                             suggest(Type, Types));

  if (Type == "kind")
    Text = Text.split('#').first;
  Rule &New = Rules.emplace_back(Rule{Type, {}, 0});
  if (Error E = patternsOf(Text).moveInto(New.Patterns))
    return E;
  if (Type == "kind" && none_of(Kinds, [&](StringRef Kind) {
        return New.Patterns[0].matches(Kind);
      }))
    return createStringError("no kind matches '" + Text + "'" +
                             suggest(Text, Kinds));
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

static bool matches(StringRef Type, const NamePattern &Pattern,
                    const Report &R) {
  if (Type == "kind")
    return Pattern.matches(nameOf(R.Kind));
  auto Covers = [&](StringRef What) {
    return Type == What || Type == nameOf(R.Kind);
  };
  if (Covers("variable") &&
      (Pattern.matches(R.Variable) || Pattern.matches(R.Pointer) ||
       Pattern.matches(StringRef(R.Variable).split('[').first)))
    return true;
  return any_of(R.Stack, [&](const StackFrame &Frame) {
    return (Covers("function") && Pattern.matchesFunction(Frame.Function)) ||
           (Covers("file") && (Pattern.matchesFile(Frame.File) ||
                               Pattern.matchesFile(Frame.FullPath)));
  });
}

bool Suppressions::suppress(const Report &R) {
  auto It = find_if(Rules, [&](const Rule &Each) {
    return any_of(Each.Patterns, [&](const NamePattern &Pattern) {
      return matches(Each.Type, Pattern, R);
    });
  });
  if (It != Rules.end())
    ++It->NumUses;
  return It != Rules.end();
}

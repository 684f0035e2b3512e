//===- Options.cpp - The value of LIBOMPTARGET_ASAN -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace omptarget_asan;

// Each of these fails with what the value should have been.

static Error parseValue(StringRef Text, bool &Value) {
  std::string Word = Text.lower();
  Value = is_contained({"1", "true", "yes", "on"}, Word);
  if (Value || is_contained({"0", "false", "no", "off"}, Word))
    return Error::success();
  return createStringError("0 or 1");
}

template <uint32_t Max>
static Error parseValue(StringRef Text, Number<Max> &N) {
  if (Text.getAsInteger(10, N.Value) || N.Value > Max)
    return createStringError("a number from 0 to " + Twine(Max));
  return Error::success();
}

static Error parseValue(StringRef Text, std::string &Value) {
  Value = Text;
  return Error::success();
}

static Error parseValue(StringRef Text, LogFormat &Value) {
  Value = Text.equals_insensitive("json") ? LogFormat::JSON : LogFormat::Text;
  if (Value == LogFormat::JSON || Text.equals_insensitive("text"))
    return Error::success();
  return createStringError("text or json");
}

static Error parseValue(StringRef Text, ColorUse &Value) {
  bool IsOn = Text.equals_insensitive("always");
  if (Text.equals_insensitive("auto"))
    Value = ColorUse::Auto;
  else if (IsOn || Text.equals_insensitive("never") ||
           !errorToBool(parseValue(Text, IsOn)))
    Value = IsOn ? ColorUse::Always : ColorUse::Never;
  else
    return createStringError("auto, always or never");
  return Error::success();
}

namespace {
struct KeyInfo {
  StringRef Name;
  StringRef Default;
  StringRef Help;
  Error (*Parse)(StringRef, Options &);
};
} // namespace

static constexpr KeyInfo Keys[] = {
#define OPTION(Type, Member, Key, Default, Help)                               \
  {Key, Default, Help,                                                         \
   [](StringRef Text, Options &O) { return parseValue(Text, O.Member); }},
#include "Options.def"
};

Options::Options() {
  for (const KeyInfo &Key : Keys)
    cantFail(Key.Parse(Key.Default, *this));
}

void Options::printHelp(raw_ostream &OS) {
  OS << "LIBOMPTARGET_ASAN is 0, 1, or key=value pairs separated by ':', ',' "
        "or spaces:\n";
  for (const KeyInfo &Key : Keys)
    OS << formatv("  {0}={1}\n      {2}\n", Key.Name, Key.Default, Key.Help);
}

std::string omptarget_asan::suggest(StringRef Word,
                                    ArrayRef<StringRef> Choices) {
  std::string Lower = Word.take_front(64).lower();
  // People often stop short of a long name.
  auto Distance = [&](StringRef Choice) {
    return Choice.starts_with(Lower) ? 0 : Choice.edit_distance(Lower);
  };
  StringRef Nearest = *min_element(Choices, [&](StringRef A, StringRef B) {
    return Distance(A) < Distance(B);
  });
  if (Distance(Nearest) >= std::max(Nearest.size(), Lower.size()) * 3 / 4)
    return "";
  return ("; did you mean '" + Nearest + "'?").str();
}

static constexpr StringLiteral Blanks = " \t\r\n";
static constexpr StringLiteral Separators = ":, \t\r\n";

/// Takes a word from the front of \p Text: a quoted one, or up to any of \p
/// Stops.
static Expected<StringRef> takeWord(StringRef &Text, StringRef Stops) {
  bool IsQuoted = Text.starts_with("\"") || Text.starts_with("'");
  size_t End = IsQuoted ? Text.find(Text.front(), 1)
                        : std::min(Text.find_first_of(Stops), Text.size());
  if (End == StringRef::npos)
    return createStringError("a quote is not closed: " + Text);
  StringRef Word = Text.slice(IsQuoted, End);
  Text = Text.drop_front(End + IsQuoted);
  return Word;
}

static Error parseItem(StringRef &Text, Options &Result) {
  StringRef Name, Value;
  if (Error E = takeWord(Text, (Separators + "=").str()).moveInto(Name))
    return E;
  StringRef Rest = Text.ltrim(Blanks);
  bool HasValue = Rest.consume_front("=");
  if (bool IsOn; !HasValue && !errorToBool(parseValue(Name, IsOn))) {
    Result.Enable = IsOn ? Options::Switch::On : Options::Switch::Off;
    return Error::success();
  }

  const KeyInfo *Key =
      find_if(Keys, [&](const KeyInfo &K) { return K.Name == Name; });
  if (Key == std::end(Keys)) {
    SmallVector<StringRef> Names(
        map_range(Keys, [](const KeyInfo &K) { return K.Name; }));
    std::string Suggestion = suggest(Name, Names);
    return createStringError(
        "unknown key '" + Name + "'" +
        (Suggestion.empty() ? "; help=1 lists them" : Suggestion));
  }
  if (!HasValue)
    return createStringError("'" + Name + "' needs a value, as in " + Name +
                             "=" + Key->Default);

  // In "a= b=1" the first value is empty, but in "a = 1" it is not.
  Text = Rest.ltrim(Blanks);
  StringRef Next =
      Text.take_until([](char C) { return Separators.contains(C); });
  if (Text.size() == Rest.size() || !Next.contains('='))
    if (Error E = takeWord(Text, Separators).moveInto(Value))
      return E;
  if (Error E = Key->Parse(Value, Result))
    return createStringError("'" + Name + "' must be " +
                             toString(std::move(E)) + ", not '" + Value + "'");
  return Error::success();
}

Expected<Options> Options::parse(StringRef Text) {
  // Job scripts and container files often pass the outer quotes along.
  Text = Text.trim(Blanks);
  if (Text.size() > 1 && StringRef("\"'").contains(Text.front()) &&
      Text.find(Text.front(), 1) == Text.size() - 1)
    Text = Text.drop_front().drop_back();

  Options Result;
  while (!(Text = Text.ltrim(Separators)).empty())
    if (Error E = parseItem(Text, Result))
      return E;
  return Result;
}

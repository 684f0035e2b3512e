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

static Error parseValue(StringRef Text, std::optional<NamePattern> &Value) {
  Value.reset();
  if (!Text.empty() &&
      errorToBool(NamePattern::create(Text, NamePattern::Braces::Alternatives)
                      .moveInto(Value)))
    return createStringError("a glob, in quotes if it holds ':' or ','");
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
  /// Whether its value is free text, which may hold a separator.
  bool IsText;
  Error (*Parse)(StringRef, Options &);
};
} // namespace

template <typename T>
static constexpr bool IsFreeText =
    is_one_of<T, std::string, std::optional<NamePattern>>::value;

static constexpr KeyInfo Keys[] = {
#define OPTION(Type, Member, Key, Default, Help)                               \
  {Key, Default, Help, IsFreeText<Type>,                                       \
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

static bool startsWithQuote(StringRef Text) {
  return Text.starts_with("\"") || Text.starts_with("'");
}

/// Takes a word from the front of \p Text: a quoted one, or up to any of \p
/// Stops.
static Expected<StringRef> takeWord(StringRef &Text, StringRef Stops) {
  bool IsQuoted = startsWithQuote(Text);
  size_t End = IsQuoted ? Text.find(Text.front(), 1)
                        : std::min(Text.find_first_of(Stops), Text.size());
  if (End == StringRef::npos)
    return createStringError("a quote is not closed: " + Text);
  StringRef Word = Text.slice(IsQuoted, End);
  Text = Text.drop_front(End + IsQuoted);
  return Word;
}

/// \p OpenKey is the key before, if its value is text without quotes. It is set
/// for the next item.
static Error parseItem(StringRef &Text, Options &Result, StringRef &OpenKey) {
  StringRef Previous = std::exchange(OpenKey, "");
  StringRef Name, Value;
  if (Error E = takeWord(Text, (Separators + "=").str()).moveInto(Name))
    return E;
  StringRef Rest = Text.ltrim(Blanks);
  bool HasValue = Rest.consume_front("=");
  const KeyInfo *Key =
      find_if(Keys, [&](const KeyInfo &K) { return K.Name == Name; });
  bool IsOn = false;
  bool IsSwitch = !HasValue && !errorToBool(parseValue(Name, IsOn));
  if (!HasValue && !Previous.empty() && Key == std::end(Keys))
    return createStringError(
        "'" + Name + "' may be a part of the value of '" + Previous +
        "'; if so, put that value in quotes" +
        (IsSwitch ? ", and if not, put '" + Name.str() + "' first" : ""));
  if (IsSwitch) {
    Result.Enable = IsOn ? Options::Switch::On : Options::Switch::Off;
    return Error::success();
  }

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
  if (Key->IsText && !startsWithQuote(Text))
    OpenKey = Key->Name;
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
  if (Text.size() > 1 && startsWithQuote(Text) &&
      Text.find(Text.front(), 1) == Text.size() - 1)
    Text = Text.drop_front().drop_back();

  Options Result;
  StringRef OpenKey;
  while (!(Text = Text.ltrim(Separators)).empty())
    if (Error E = parseItem(Text, Result, OpenKey))
      return E;
  return Result;
}

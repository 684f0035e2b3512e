//===- Options.cpp - The value of LIBOMPTARGET_ASAN -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Options.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace omptarget_asan;

static Error parseValue(StringRef Key, StringRef Text, bool &Value) {
  if (Text != "0" && Text != "1")
    return createStringError("'" + Key + "' must be 0 or 1, not '" + Text +
                             "'");
  Value = Text == "1";
  return Error::success();
}

static Error parseValue(StringRef Key, StringRef Text, uint32_t &Value) {
  if (Text.getAsInteger(10, Value))
    return createStringError("'" + Key + "' must be a number, not '" + Text +
                             "'");
  return Error::success();
}

static Error parseItem(StringRef Item, Options &Result) {
  if (Item == "0" || Item == "1") {
    Result.Enable = Item == "1" ? Options::Switch::On : Options::Switch::Off;
    return Error::success();
  }
  auto [Name, Text] = Item.split('=');
#define OPTION(Type, Member, Key, Default, Help)                               \
  if (Name == (Key))                                                           \
    return parseValue(Name, Text, Result.Member);
#include "Options.def"
  return createStringError("unknown key '" + Name + "'");
}

Expected<Options> Options::parse(StringRef Text) {
  SmallVector<StringRef> Items;
  SplitString(Text, Items, ":, \t\n");
  Options Result;
  for (StringRef Item : Items)
    if (Error E = parseItem(Item, Result))
      return E;
  return Result;
}

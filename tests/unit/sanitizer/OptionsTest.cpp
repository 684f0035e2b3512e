//===- OptionsTest.cpp - What users type ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "options/Options.h"
#include "report/Suppressions.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace omptarget_asan;

TEST(Options, AcceptsWhatPeopleType) {
  for (const char *Text :
       {"halt_on_error=0:exitcode=7:log_path=a",
        "halt_on_error=false,exitcode=7,log_path=a,",
        "  halt_on_error = No  exitcode= 7\tlog_path ='a'\r\n",
        "\"halt_on_error=OFF::exitcode=7 log_path=a\"",
        "exitcode=3 suppressions= halt_on_error=0 exitcode=7 log_path=a",
        "halt_on_error=\"0\":exitcode=7:log_path=\"a\":"}) {
    Options Parsed = cantFail(Options::parse(Text));
    EXPECT_FALSE(Parsed.HaltOnError) << Text;
    EXPECT_EQ(Parsed.ExitCode, 7U) << Text;
    EXPECT_EQ(Parsed.LogPath, "a") << Text;
    EXPECT_EQ(Parsed.Enable, Options::Switch::Automatic) << Text;
  }
  EXPECT_EQ(cantFail(Options::parse("log_path='a b:c,d'")).LogPath, "a b:c,d");
  EXPECT_EQ(cantFail(Options::parse("0")).Enable, Options::Switch::Off);
  EXPECT_EQ(cantFail(Options::parse("yes:color=1")).Enable,
            Options::Switch::On);
  EXPECT_EQ(cantFail(Options::parse("color=no")).Color, ColorUse::Never);
}

TEST(Options, NamesWhatIsWrong) {
  auto ErrorOf = [](StringRef Text) {
    return toString(Options::parse(Text).takeError());
  };
  EXPECT_EQ(ErrorOf("halt_on_eror=0"),
            "unknown key 'halt_on_eror'; did you mean 'halt_on_error'?");
  EXPECT_EQ(ErrorOf("quarantine=0"),
            "unknown key 'quarantine'; did you mean 'quarantine_size_mb'?");
  EXPECT_EQ(ErrorOf("xyzzy=1"), "unknown key 'xyzzy'; help=1 lists them");
  EXPECT_EQ(ErrorOf("exitcode=256"),
            "'exitcode' must be a number from 0 to 255, not '256'");
  EXPECT_EQ(ErrorOf("help=maybe"), "'help' must be 0 or 1, not 'maybe'");
  EXPECT_EQ(ErrorOf("log_format=xml"),
            "'log_format' must be text or json, not 'xml'");
  EXPECT_EQ(ErrorOf("redzone"), "'redzone' needs a value, as in redzone=1024");
  EXPECT_EQ(ErrorOf("log_path='a"), "a quote is not closed: 'a");
}

TEST(Options, RefusesAWordThatMayBelongToAValue) {
  for (const char *Text : {"log_path=run:0", "log_path=run,1",
                           "log_path=run off", "suppressions=a:no:exitcode=2",
                           "kernels=solver::step", "log_path=/my logs/a"})
    EXPECT_TRUE(StringRef(toString(Options::parse(Text).takeError()))
                    .contains("may be a part of the value of"))
        << Text;
  for (const char *Text :
       {"0:log_path=run", "log_path='run':0", "log_path=run:exitcode=2:0"})
    EXPECT_EQ(cantFail(Options::parse(Text)).Enable, Options::Switch::Off)
        << Text;
}

static bool suppresses(StringRef File) {
  Report R;
  R.Kind = BugKind::HeapBufferOverflow;
  R.Variable = "x[0:n]";
  R.Stack = {
      {0, "Grid::operator[](int)", "/src/lib/grid.h", 3, 1, "", 0},
      {0, "void solver::step<double>(double*)", "/src/solver.cpp", 9, 1, "", 0},
      {0, "main", "../run#1/main.c", 2, 1, "", 0,
       "/src/build/../run#1/main.c"}};
  return cantFail(Suppressions::parse(File)).suppress(R);
}

TEST(Suppressions, MatchByKindFunctionFileOrVariable) {
  for (const char *Rule :
       {"kind:heap-*", "function:solver::step", "function:step",
        "function:Grid::operator[]", "function:*step<*", "file:grid.h",
        "file:lib/*", "file:/src/*.cpp", "variable:x", "variable:x[0:n]",
        "heap-buffer-overflow:solver.cpp", "heap-buffer-overflow:x",
        "file:/src/run?1/main.c", "file:./main.c", "file:./lib/*",
        "file:../run#1/main.c", "function:step#why", "function:step#see [1",
        "kind:heap-*#why"})
    EXPECT_TRUE(suppresses(Rule)) << Rule;
  for (const char *Rule :
       {"", "kind:bad-free", "function:ste", "function:x", "file:rid.h",
        "variable:n", "unmapped-access:*", "# file:*", "file:/other/*",
        "file:/main.c", "file:/src/build/main.c", "file:*#2/main.c"})
    EXPECT_FALSE(suppresses(Rule)) << Rule;
}

TEST(Suppressions, AcceptWhatEditorsSave) {
  EXPECT_TRUE(
      suppresses("\xef\xbb\xbf# ours\r\n\r\n  Variable : x  # known\r\n"));
  EXPECT_TRUE(suppresses("# ours\rvariable:x"));
  std::string Wide = "\xff\xfe";
  for (char C : StringRef("variable:x\r\n"))
    Wide += {C, '\0'};
  EXPECT_TRUE(suppresses(Wide));
}

TEST(Suppressions, NameTheBadLine) {
  auto ErrorOf = [](StringRef Text) {
    return toString(Suppressions::parse(Text).takeError());
  };
  EXPECT_EQ(ErrorOf("# a\r\n\r\nfile"), "line 3: expected type:pattern");
  EXPECT_EQ(ErrorOf("funtion:f"),
            "line 1: unknown type 'funtion'; did you mean 'function'?");
  EXPECT_EQ(ErrorOf("kind:badfree"),
            "line 1: no kind matches 'badfree'; did you mean 'bad-free'?");
  EXPECT_EQ(ErrorOf("file:a\nfile:[b").substr(0, 28),
            "line 2: invalid glob pattern");
  EXPECT_EQ(
      toString(Suppressions::load("/dev/zero").takeError()),
      "suppressions file '/dev/zero': larger than the limit of 1048576 bytes");
}

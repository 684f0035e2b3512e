//===- PrintTest.cpp - Both sides of device printf, on the CPU ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "print/Message.h"
#include "print/MessageReader.h"
#include "gtest/gtest.h"
#include <atomic>
#include <random>
#include <sstream>
#include <thread>

namespace omptarget_asan {
namespace {

using abi::PrintRing;

class PrintTest : public testing::Test {
protected:
  static constexpr uint64_t NumSlots = 8;

  PrintTest() {
    Printer.RingAddress = reinterpret_cast<uint64_t>(&Ring);
    Printer.NumSlots = NumSlots;
  }

  /// \p Arguments is a struct, as Clang would pack it.
  template <typename T> bool print(const char *Format, const T &Arguments) {
    return Printer.print(Format, reinterpret_cast<const char *>(&Arguments),
                         sizeof(T));
  }
  bool print(const std::string &Format) {
    return Printer.print(Format.c_str(), nullptr, 0);
  }

  std::string output() {
    char *Text;
    size_t Size;
    std::FILE *Stream = open_memstream(&Text, &Size);
    for (const std::string &Message : Reader.drain())
      if (!printMessage(Stream, Stream, Message))
        std::fputs("<corrupt>", Stream);
    std::fclose(Stream);
    std::string Result(Text, Size);
    std::free(Text);
    return Result;
  }

  std::vector<uint64_t> Memory = std::vector<uint64_t>(
      (PrintRing::headerSize(NumSlots) + NumSlots * PrintRing::SlotSize) / 8);
  PrintRing &Ring = *reinterpret_cast<PrintRing *>(Memory.data());
  abi::Printer Printer = {};
  MessageReader Reader = {Ring, NumSlots};
};

TEST_F(PrintTest, AlignsALongDouble) {
  struct {
    int A;
    long double B;
    int C;
  } Arguments = {1, 2.5L, 3};
  print("%d %.1Lf %d", Arguments);
  EXPECT_EQ(output(), "1 2.5 3");
}

TEST_F(PrintTest, PrintsAsWrittenWhatItCannotPlace) {
  struct {
    int A, B;
  } Arguments = {1, 2};
  for (auto [Format, Expected] : {std::pair("%d %d %d %s", "1 2 %d %s"),
                                  {"%d %y %d %%", "1 %y %d %"},
                                  {"%1$d %d", "%1$d %d"},
                                  {"%ls", "%ls"},
                                  {"%d %s", "1 %s"},
                                  {"%d %*d", "1 %*d"},
                                  {"%99999999999d", "%99999999999d"},
                                  {"%d %", "1 %"},
                                  {"%d %.l", "1 %.l"}}) {
    print(Format, Arguments);
    EXPECT_EQ(output(), Expected);
  }
}

TEST_F(PrintTest, StoresNoCount) {
  int Count = -1;
  struct {
    int *A;
    int B;
  } Arguments = {&Count, 7};
  print("ab%n%d", Arguments);
  EXPECT_EQ(output(), "ab7");
  EXPECT_EQ(Count, -1);
}

TEST_F(PrintTest, WrapsAroundAtEverySize) {
  // A terminator and the size of the arguments come on top.
  constexpr size_t Longest = NumSlots * PrintRing::SlotSize - 5;
  std::string Text;
  while (Text.size() < Longest) {
    Text += char('a' + Text.size() % 26);
    ASSERT_TRUE(print(Text));
    ASSERT_EQ(output(), Text);
  }
  EXPECT_FALSE(print(Text + 'x'));
}

TEST_F(PrintTest, DropsWhatFindsNoRoom) {
  for (uint64_t I = 0; I < NumSlots + 3; ++I)
    EXPECT_EQ(print(std::to_string(I)), I < NumSlots);
  EXPECT_EQ(Printer.Dropped.load(), 3U);
  EXPECT_EQ(Ring.Dropped.load(), 3U);
  EXPECT_EQ(output(), "01234567");
  EXPECT_TRUE(print("again"));
  EXPECT_EQ(output(), "again");
}

TEST_F(PrintTest, ReadsPastAStalledProducer) {
  print("stalled");
  uint32_t Size = Ring.sizes()[0].load();
  Ring.sizes()[0].store(0);
  print("later");
  EXPECT_EQ(output(), "later");
  EXPECT_EQ(Ring.Consumed.load(), 0U);

  Ring.sizes()[0].store(Size);
  Ring.HasNews.store(1);
  EXPECT_EQ(output(), "stalled");
  EXPECT_EQ(Ring.Consumed.load(), 2U);
}

TEST_F(PrintTest, SurvivesAnOverwrittenRing) {
  std::mt19937_64 Random;
  for (int Round = 0; Round < 100; ++Round) {
    std::generate(Memory.begin(), Memory.end(), std::ref(Random));
    EXPECT_NE(output().find("<corrupt>"), std::string::npos);
  }
}

TEST_F(PrintTest, KeepsEachThreadsMessagesWholeAndInOrder) {
  constexpr int NumThreads = 4, NumMessages = 500;
  std::atomic<int> Running = NumThreads;
  std::vector<std::thread> Threads(NumThreads);
  for (int Thread = 0; Thread < NumThreads; ++Thread)
    Threads[Thread] = std::thread([&, Thread] {
      for (int Number = 0; Number < NumMessages; ++Number) {
        std::string Padding(Number % 100, ' ');
        struct {
          const char *A;
          int B, C;
        } Arguments = {Padding.c_str(), Thread, Number};
        while (!print("%s%d %d\n", Arguments))
          std::this_thread::yield();
      }
      --Running;
    });

  std::stringstream Lines;
  for (; Running; std::this_thread::yield())
    Lines << output();
  for (std::thread &Thread : Threads)
    Thread.join();
  Lines << output();

  std::vector<int> Counts(NumThreads);
  for (int Thread, Number; Lines >> Thread >> Number;)
    ASSERT_EQ(Number, Counts.at(Thread)++);
  EXPECT_EQ(Counts, std::vector<int>(NumThreads, NumMessages));
}

} // namespace
} // namespace omptarget_asan

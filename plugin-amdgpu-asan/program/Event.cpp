//===- Event.cpp - Where the host did something ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Event.h"
#include "program/fortran/Names.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/StringSaver.h"
#include <atomic>
#include <execinfo.h>
#include <mutex>
#include <pthread.h>
#include <unistd.h>

using namespace llvm;
using namespace omptarget_asan;

StringRef omptarget_asan::intern(StringRef Text) {
  struct Depot {
    std::mutex Mutex;
    BumpPtrAllocator Memory;
    UniqueStringSaver Strings{Memory};
  };
  // Never destroyed, since reports are also made while the program exits.
  static Depot *D = [] {
    auto Unlock = [] { D->Mutex.unlock(); };
    pthread_atfork([] { D->Mutex.lock(); }, Unlock, Unlock);
    return new Depot;
  }();
  std::lock_guard Guard(D->Mutex);
  return D->Strings.save(Text);
}

SourceLocation SourceLocation::ofDirective(StringRef Text) {
  // From the right, since a file's name may hold a semicolon.
  auto [BeforeColumn, Column] = Text.rtrim(';').rsplit(';');
  auto [BeforeLine, Line] = BeforeColumn.rsplit(';');
  SourceLocation Result;
  if (Line.getAsInteger(10, Result.Line) ||
      Column.getAsInteger(10, Result.Column) || !Result.Line)
    return {};
  Result.File = intern(BeforeLine.rsplit(';').first.substr(1));
  return Result;
}

bool SourceLocation::isFortran() const { return fortran::isSourceFile(File); }

std::string SourceLocation::str() const {
  return formatv(Column ? "{0}:{1}:{2}" : "{0}:{1}", File, Line, Column);
}

StringRef omptarget_asan::nameOfListItem(const void *Text) {
  StringRef Name =
      StringRef(static_cast<const char *>(Text)).substr(1).split(';').first;
  return Name == "unknown" ? "" : Name;
}

static unsigned threadNumber() {
  static std::atomic<unsigned> Last;
  thread_local unsigned Number = gettid() == getpid() ? 0 : ++Last;
  return Number;
}

Event Event::fromStack(ArrayRef<void *> ReturnAddresses, unsigned Thread) {
  Event Result;
  Result.Stack = intern({reinterpret_cast<const char *>(ReturnAddresses.data()),
                         ReturnAddresses.size() * sizeof(void *)});
  Result.Thread = Thread;
  return Result;
}

[[gnu::noinline]] Event Event::capture(SourceLocation Directive) {
  void *Frames[40];
  ArrayRef<void *> Stack(Frames, backtrace(Frames, std::size(Frames)));
  // Host ASan wraps backtrace() in a frame of its own.
  void *Caller = __builtin_return_address(0);
  Event Result = fromStack(
      Stack.drop_until([&](void *PC) { return PC == Caller; }), threadNumber());
  Result.Directive = Directive;
  return Result;
}

SmallVector<uint64_t> Event::returnAddresses() const {
  SmallVector<uint64_t> Addresses(Stack.size() / sizeof(uint64_t));
  copy(Stack, reinterpret_cast<char *>(Addresses.data()));
  return Addresses;
}

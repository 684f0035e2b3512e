//===- Console.cpp - Brings what kernels print to stdout ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Console.h"
#include "print/Message.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace std::chrono_literals;
using abi::PrintRing;

static constexpr auto PollInterval = 10ms;
static constexpr char SizeVariable[] = "LIBOMPTARGET_PRINTF_BUFFER_SIZE";
static constexpr uint64_t DefaultSize = 4 << 20;
static constexpr uint64_t MinSize = 256, MaxSize = 1 << 30;

static Expected<uint64_t> bufferSize() {
  uint64_t Size = DefaultSize;
  const char *Text = std::getenv(SizeVariable);
  if (Text && (StringRef(Text).getAsInteger(10, Size) || Size < MinSize ||
               Size > MaxSize))
    return createStringError(
        formatv("{0} must be a number of bytes from {1} to {2}, not '{3}'",
                SizeVariable, MinSize, MaxSize, Text));
  return PowerOf2Ceil(Size);
}

Console &Console::get() {
  static auto *Instance = new Console;
  return *Instance;
}

Expected<uint64_t> Console::printerOf(Device &D) {
  auto Existing = [&]() -> uint64_t {
    Lock Guard(M);
    auto It = find_if(Buffers, [&](Buffer &B) { return &B.Owner == &D; });
    return It == Buffers.end() ? 0 : It->Printer;
  };
  if (uint64_t Printer = Existing())
    return Printer;
  Lock Creating(CreationMutex);
  if (uint64_t Printer = Existing())
    return Printer;

  Expected<uint64_t> Size = bufferSize();
  if (!Size)
    return Size;
  uint64_t NumSlots = PrintRing::slotsFor(*Size);
  uint64_t HeaderSize = PrintRing::headerSize(NumSlots);
  Expected<uint64_t> RingAddress =
      D.allocate(HeaderSize + *Size, MemoryKind::Shared);
  if (!RingAddress)
    return RingAddress;
  auto *Ring = abi::objectAt<PrintRing>(*RingAddress);
  std::memset(Ring, 0, HeaderSize);

  static_assert(offsetof(abi::Printer, Reserved) == 2 * sizeof(uint64_t));
  Expected<uint64_t> Printer = D.allocateInitialized(
      sizeof(abi::Printer), sizeof(abi::Printer), {*RingAddress, NumSlots});
  if (!Printer)
    return joinErrors(Printer.takeError(),
                      D.release(*RingAddress, MemoryKind::Shared));

  Lock Guard(M);
  Buffers.push_back({D, *Printer, *Ring, MessageReader(*Ring, NumSlots)});
  IsInUse = true;
  // It makes room while kernels run, and hears those that never end.
  if (!Poller)
    Poller = std::make_unique<Watchdog>(PollInterval, [this] {
      Lock Guard(M);
      for (Buffer &B : Buffers)
        printMessages(B);
    });
  return Printer;
}

void Console::detach(Device &D) {
  flush();
  flushUrgently();
  // Destroyed after the lock is released, since it may be waiting for it.
  std::unique_ptr<Watchdog> LastPoller;
  Lock Guard(M);
  // Its memory is not freed: exit() may have left kernels running.
  Buffers.remove_if([&](const Buffer &B) { return &B.Owner == &D; });
  if (Buffers.empty())
    LastPoller = std::move(Poller);
}

void Console::printMessages(Buffer &B) {
  std::vector<std::string> Messages = B.Reader.drain();
  if (Messages.empty())
    return;
  flockfile(stdout);
  flockfile(stderr);
  for (const std::string &Message : Messages) {
    B.NumCorrupt += !printMessage(stdout, stderr, Message);
    // The device runtime's format.
    if (StringRef(Message).starts_with("%s:%u: %s: Assertion "))
      HasSeenAssertion = true;
  }
  // The kernel may go on to kill the process, or to hang.
  std::fflush(stdout);
  std::fflush(stderr);
  funlockfile(stderr);
  funlockfile(stdout);
}

void Console::warnOfLosses(Buffer &B, bool CanReadDevice) {
  auto Warn = [&](const std::string &Count, const std::string &Reason) {
    std::fprintf(stderr,
                 "omptarget warning: lost %s printf calls of amdgpu device %d: "
                 "%s\n",
                 Count.c_str(), B.Owner.number(), Reason.c_str());
  };
  if (B.NumCorrupt)
    Warn(std::to_string(std::exchange(B.NumCorrupt, 0)),
         "a kernel overwrote the buffer");

  uint64_t Hint = B.Ring.Dropped.load();
  if (Hint == B.DropHint)
    return;
  std::optional<uint64_t> Exact;
  if (CanReadDevice) {
    Exact = B.Owner.tryReadObject<uint64_t>(B.Printer +
                                            offsetof(abi::Printer, Dropped));
    // It is told when the device is idle, or else at the end.
    if (!Exact)
      return;
    B.DropHint = Hint;
  }
  uint64_t Total = Exact.value_or(Hint);
  if (Total > B.NumDropped)
    Warn((Exact ? "" : "at least ") +
             std::to_string(Total - std::exchange(B.NumDropped, Total)),
         formatv("the buffer was full; raise {0}", SizeVariable));
}

void Console::flush() {
  if (!IsInUse)
    return;
  Lock Guard(M);
  for (Buffer &B : Buffers) {
    printMessages(B);
    warnOfLosses(B, /*CanReadDevice=*/true);
  }
}

void Console::flushUrgently() {
  if (!IsInUse)
    return;
  Lock Guard(M, 2s);
  for (Buffer &B : Buffers) {
    printMessages(B);
    warnOfLosses(B, /*CanReadDevice=*/false);
  }
}

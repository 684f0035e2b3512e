//===- Console.h - Brings what kernels print to stdout ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// It serves plain programs too, and so stands apart from the Sanitizer. Its
// locks come after all of that one's.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PRINT_CONSOLE_H
#define OMPTARGET_ASAN_PRINT_CONSOLE_H

#include "Device.h"
#include "Mutex.h"
#include "Watchdog.h"
#include "print/MessageReader.h"
#include <atomic>
#include <list>

namespace omptarget_asan {

class Console {
public:
  /// It is never destroyed, since kernels may run until the process ends.
  static Console &get();

  /// The address of the abi::Printer of \p D, which the first call makes.
  llvm::Expected<uint64_t> printerOf(Device &D);
  void detach(Device &D);

  /// Prints what has arrived, and says how much has not.
  void flush();
  /// The same, when the process may be dying and devices may not answer.
  void flushUrgently();
  /// Whether a kernel has printed the message of a failed assert.
  bool hasSeenAssertion() const { return HasSeenAssertion; }
  /// A forked child does not have the buffers, and must not take the lock.
  void abandon() { IsInUse = false; }

private:
  struct Buffer {
    Device &Owner;
    uint64_t Printer;
    abi::PrintRing &Ring;
    MessageReader Reader;
    uint64_t NumCorrupt = 0;
    /// The last value seen of PrintRing::Dropped.
    uint64_t DropHint = 0;
    /// The drops that the user has been told of.
    uint64_t NumDropped = 0;
  };

  void printMessages(Buffer &B);
  static void warnOfLosses(Buffer &B, bool CanReadDevice);

  /// Spares programs that never print the mutex.
  std::atomic<bool> IsInUse = false;
  std::atomic<bool> HasSeenAssertion = false;
  /// Held across the copy that sets a printer up, which M never is.
  Mutex CreationMutex;
  Mutex M;
  std::list<Buffer> Buffers GUARDED_BY(M);
  std::unique_ptr<Watchdog> Poller GUARDED_BY(M);
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PRINT_CONSOLE_H

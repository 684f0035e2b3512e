//===- HostWatch.cpp - Watches and reads the host's memory ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HostWatch.h"
#include "report/HostMemory.h"
#include "report/Reporter.h"
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::data;
using namespace abi::host_data;

static constexpr unsigned AddressBits = 47;
static constexpr uint64_t NumGranules = 1ULL << (AddressBits - GranuleShift);

WatchTable HostWatch::reserve() {
  if (!Base) {
    // A test may load a few bytes beyond the last. Host ASan's mmap would clear
    // the shadow of all this.
    constexpr uint64_t Size = NumGranules + 4096;
    long Address =
        syscall(SYS_mmap, nullptr, Size, PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1L, 0L);
    if (Address == -1)
      Reporter::fail(createStringError(
          "cannot reserve addresses for the host's data checks: " +
          errnoAsErrorCode().message()));
    Base = abi::objectAt<uint8_t>(Address);
    madvise(Base, Size, MADV_DONTDUMP);
    madvise(Base, Size, MADV_NOHUGEPAGE);
  }
  return {reinterpret_cast<uint64_t>(Base.load()), NumGranules - 1};
}

void HostWatch::set(uint64_t Address, ArrayRef<uint8_t> Bits) {
  if (Address / Granule + Bits.size() <= NumGranules)
    copy(Bits, Base + Address / Granule);
}

bool HostWatch::any(Range R, uint8_t Bits) const {
  const uint8_t *Table = Base;
  uint64_t End = std::min(divideCeil(R.End, Granule), NumGranules);
  // In blocks, which the compiler vectorizes.
  constexpr uint64_t Block = 512;
  uint8_t Found = 0;
  for (uint64_t At = R.Begin / Granule; Table && At < End && !(Found & Bits);)
    for (uint64_t Stop = std::min(End, At + Block); At < Stop; ++At)
      Found |= Table[At];
  return Found & Bits;
}

bool data::readHost(uint64_t Address, MutableArrayRef<uint8_t> Bytes) {
  int Saved = std::exchange(errno, 0);
  bool IsRead = readHostMemory(
      Address, {reinterpret_cast<char *>(Bytes.data()), Bytes.size()});
  if (errno && errno != EFAULT)
    Reporter::fail(createStringError(
        "the data checks need process_vm_readv, which this system refuses (" +
        errnoAsErrorCode().message() +
        "); detect_stale=0:detect_uninitialized=0 turns them off"));
  errno = Saved;
  return IsRead;
}

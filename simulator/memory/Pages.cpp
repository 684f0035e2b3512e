//===- Pages.cpp - Host memory that costs nothing until touched -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "memory/Pages.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;

namespace amdgpusim {

static constexpr uint64_t HugePageSize = 2 * 1024 * 1024;

Pages &Pages::operator=(Pages &&Other) noexcept {
  std::swap(Data, Other.Data);
  std::swap(Size, Other.Size);
  return *this;
}

Pages::~Pages() {
  if (Data)
    ::munmap(Data, Size + PageSize);
}

static Error mappingError(uint64_t Size) {
  std::error_code Code = errnoAsErrorCode();
  return createStringError(Code, "cannot map " + Twine(Size) +
                                     " bytes: " + Code.message());
}

// sys::Memory cannot ask for MAP_NORESERVE, without which the kernel refuses a
// device's worth of memory.
static constexpr int Reservation = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

Expected<Pages> Pages::reserve(uint64_t Size) {
  void *Address =
      ::mmap(nullptr, Size + PageSize, PROT_NONE, Reservation, -1, 0);
  if (Address == MAP_FAILED)
    return mappingError(Size);
  ::madvise(Address, Size, MADV_DONTDUMP);
  Pages Result;
  Result.Data = static_cast<char *>(Address);
  Result.Size = Size;
  return Result;
}

Expected<Pages> Pages::allocate(uint64_t Size) {
  Expected<Pages> Result = reserve(Size);
  if (Result && ::mprotect(Result->Data, Size, PROT_READ | PROT_WRITE) != 0)
    return mappingError(Size);
  return Result;
}

static bool mapFile(uint64_t Address, int File, uint64_t Offset,
                    uint64_t Size) {
  return ::mmap(reinterpret_cast<void *>(Address), Size, PROT_READ | PROT_WRITE,
                MAP_SHARED | MAP_FIXED, File, Offset) != MAP_FAILED;
}

Expected<Pages> Pages::share(int File, uint64_t Offset, uint64_t Size) {
  Expected<Pages> Result = reserve(Size);
  if (Result && !mapFile(Result->address(), File, Offset, Size))
    return mappingError(Size);
  return Result;
}

static Expected<Pages> mapTwice(int File, uint64_t Size, uint64_t Alias) {
  if (::ftruncate(File, Size) != 0 || !mapFile(Alias, File, 0, Size))
    return mappingError(Size);
  return Pages::share(File, 0, Size);
}

Expected<Pages> Pages::allocateWithAlias(uint64_t Size, uint64_t Alias) {
  int File = ::memfd_create("vram", MFD_CLOEXEC);
  if (File < 0)
    return mappingError(Size);
  Expected<Pages> Result = mapTwice(File, Size, Alias);
  ::close(File);
  return Result;
}

void Pages::removeAlias(uint64_t Size, uint64_t Alias) {
  if (::mmap(reinterpret_cast<void *>(Alias), Size, PROT_NONE,
             Reservation | MAP_FIXED, -1, 0) == MAP_FAILED)
    report_fatal_error(mappingError(Size));
}

void Pages::expectWrite(char *Start, uint64_t Bytes) const {
  auto Address = reinterpret_cast<uint64_t>(Start);
  uint64_t First = alignTo(Address, HugePageSize);
  uint64_t End = alignDown(Address + Bytes, HugePageSize);
  if (Data && First < End)
    ::madvise(reinterpret_cast<void *>(First), End - First, MADV_HUGEPAGE);
}

bool isMappedOnHost(uint64_t Address, uint64_t Size) {
  uint64_t First = alignDown(Address, ::getpagesize());
  return ::msync(reinterpret_cast<void *>(First), Address + Size - First,
                 MS_ASYNC) == 0;
}

std::vector<HostRange> readableHostRanges() {
  auto Maps = MemoryBuffer::getFileAsStream("/proc/self/maps");
  if (!Maps)
    report_fatal_error(createFileError("/proc/self/maps", Maps.getError()));
  std::vector<HostRange> Ranges;
  for (StringRef Line : split((*Maps)->getBuffer(), '\n')) {
    // Such as "7f00-7f10 rw-p ...".
    HostRange Next;
    if (Line.consumeInteger(16, Next.Begin) || !Line.consume_front("-") ||
        Line.consumeInteger(16, Next.End) || !Line.consume_front(" r"))
      continue;
    Next.IsWritable = Line.starts_with("w");
    if (!Ranges.empty() && Ranges.back().End == Next.Begin &&
        Ranges.back().IsWritable == Next.IsWritable)
      Ranges.back().End = Next.End;
    else
      Ranges.push_back(Next);
  }
  return Ranges;
}

void fillWithJunk(void *Data, uint64_t Size) {
  std::fill_n(static_cast<uint32_t *>(Data), Size / 4, Junk);
}

void dirtyStart(void *Data, uint64_t Size) {
  fillWithJunk(Data, std::min(Size, HugePageSize));
}

template <uint64_t Step>
static void copyInSteps(char *&To, const char *&From, uint64_t &Size) {
  for (; Size >= Step; To += Step, From += Step, Size -= Step) {
    char Chunk[Step];
    std::memcpy(Chunk, From, Step);
    std::memcpy(To, Chunk, Step);
    // Keeps the compiler from turning the loop into a library call.
    std::atomic_signal_fence(std::memory_order_seq_cst);
  }
}

void copyDirectly(char *To, const char *From, uint64_t Size) {
  // A running kernel must never see part of a word.
  copyInSteps<32>(To, From, Size);
  copyInSteps<8>(To, From, Size);
  copyInSteps<4>(To, From, Size);
  copyInSteps<1>(To, From, Size);
}

} // namespace amdgpusim

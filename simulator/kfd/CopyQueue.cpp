//===- CopyQueue.cpp - A queue of the SDMA engine -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The packets are those that ROCr writes; its sdma_registers.h has their
// fields.
//
//===----------------------------------------------------------------------===//

#include "kfd/CopyQueue.h"

#include "common/Messages.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace amdgpusim::kfd {

namespace {

/// The low half of a packet's first word: an operation and its variant.
enum Opcode : uint16_t {
  Nop = 0x000,
  CopyLinear = 0x001,
  CopyBox = 0x401,
  Fence = 0x005,
  Trap = 0x006,
  Poll = 0x008,
  Atomic = 0x00a,
  GlobalTimestamp = 0x20d,
  CacheControl = 0x111
};

} // namespace

static uint32_t bits(uint32_t Word, unsigned First, unsigned Count) {
  return Word >> First & maskTrailingOnes<uint32_t>(Count);
}

CopyQueue::CopyQueue(const Hardware &Gpus, unsigned Device,
                     const kfd_ioctl_create_queue_args &Call)
    : Gpus(Gpus), Device(Device),
      Ring(reinterpret_cast<const uint32_t *>(Call.ring_base_address),
           Call.ring_size / 4),
      ReadPointer(*reinterpret_cast<uint64_t *>(Call.read_pointer_address)) {}

uint32_t CopyQueue::word(unsigned Index) const {
  return Ring[(Read / 4 + Index) % Ring.size()];
}

uint64_t CopyQueue::pair(unsigned Index) const {
  return Make_64(word(Index + 1), word(Index));
}

bool CopyQueue::poll(std::optional<uint64_t> Doorbell) {
  Written = Doorbell.value_or(Written);
  const uint64_t Start = Read;
  while (!IsHalted && Read < Written) {
    unsigned Words = runPacket();
    if (!Words)
      break;
    Read += 4 * Words;
    __atomic_store_n(&ReadPointer, Read, __ATOMIC_RELEASE);
  }
  return Read != Start;
}

unsigned CopyQueue::runPacket() {
  const uint32_t Header = word(0);
  switch (uint16_t(Header)) {
  case Nop:
    return 1 + bits(Header, 16, 14);
  case CopyLinear:
    return copy(pair(5), pair(3), bits(word(1), 0, 30) + 1) ? 7 : 0;
  case CopyBox:
    return copyBox() ? 13 : 0;
  case Fence:
    return store(pair(1), word(3)) ? 4 : 0;
  case Trap:
    Gpus.Interrupts.set(bits(word(1), 0, 28));
    return 2;
  case GlobalTimestamp:
    return store(pair(1), timestamp()) ? 3 : 0;
  case CacheControl:
    return 5;
  case Poll:
    // Polling no memory flushes the host's path to VRAM, which has no cache.
    if (!bits(Header, 31, 1))
      return 6;
    if (constexpr unsigned Equal = 3; bits(Header, 28, 3) == Equal)
      return pollMemory() ? 6 : 0;
    break;
  case Atomic:
    if (constexpr unsigned Add64 = 47; bits(Header, 25, 7) == Add64)
      return add(pair(1), pair(3)) ? 8 : 0;
    break;
  default:
    break;
  }
  stop(formatv("the SDMA packet {0:x8} is not simulated", Header));
}

std::shared_ptr<const Mapping> CopyQueue::reach(uint64_t Address, uint64_t Size,
                                                bool Writes) {
  auto Range = Gpus.Memory.Table.find(Address, DeviceSet(1) << Device);
  if (Range && Range->contains(Address, Size) && !(Writes && Range->IsReadOnly))
    return Range;
  IsHalted = true;
  Gpus.RaiseMemoryFault(Device,
                        {FaultKind::Page, Address,
                         formatv("a copy faults on address {0:x}", Address)});
  return nullptr;
}

static uint64_t bytesFrom(uint64_t Address, const Window &Range) {
  return Range.Address + Range.Size - Address;
}

bool CopyQueue::copy(uint64_t To, uint64_t From, uint64_t Size) {
  for (uint64_t Part = 0; Size; To += Part, From += Part, Size -= Part) {
    auto Source = reach(From, 1, /*Writes=*/false);
    auto Target = Source ? reach(To, 1, /*Writes=*/true) : nullptr;
    if (!Target)
      return false;
    Part = std::min({Size, bytesFrom(From, *Source), bytesFrom(To, *Target)});
    Target->Backing.expectWrite(Target->at(To), Part);
    copyDirectly(Target->at(To), Source->at(From), Part);
  }
  return true;
}

bool CopyQueue::copyBox() {
  const bool IsWide = Gpus.Arch.Kind == Family::Rdna4;
  const unsigned XyBits = IsWide ? 16 : 14, ZBits = IsWide ? 14 : 11;
  const uint64_t ElementBytes = 1 << bits(word(0), 29, 3);
  // Five words describe each side, in elements.
  auto RowAt = [&](unsigned Side, uint64_t Y, uint64_t Z) {
    uint64_t Pitch = (word(Side + 3) >> (ZBits + 2)) + 1;
    uint64_t SlicePitch = uint64_t(word(Side + 4)) + 1;
    return pair(Side) +
           ElementBytes * (bits(word(Side + 2), 0, XyBits) +
                           (Y + bits(word(Side + 2), 16, XyBits)) * Pitch +
                           (Z + bits(word(Side + 3), 0, ZBits)) * SlicePitch);
  };
  const uint64_t RowBytes = ElementBytes * (bits(word(11), 0, XyBits) + 1);
  for (unsigned Z = 0; Z <= bits(word(12), 0, ZBits); ++Z)
    for (unsigned Y = 0; Y <= bits(word(11), 16, XyBits); ++Y)
      if (!copy(RowAt(6, Y, Z), RowAt(1, Y, Z), RowBytes))
        return false;
  return true;
}

bool CopyQueue::pollMemory() {
  auto Range = reach(pair(1), 4, /*Writes=*/false);
  return Range &&
         (__atomic_load_n(reinterpret_cast<uint32_t *>(Range->at(pair(1))),
                          __ATOMIC_ACQUIRE) &
          word(4)) == word(3);
}

template <typename T> bool CopyQueue::store(uint64_t Address, T Value) {
  auto Range = reach(Address, sizeof(T), /*Writes=*/true);
  if (Range)
    __atomic_store_n(reinterpret_cast<T *>(Range->at(Address)), Value,
                     __ATOMIC_RELEASE);
  return Range != nullptr;
}

bool CopyQueue::add(uint64_t Address, uint64_t Amount) {
  auto Range = reach(Address, sizeof(Amount), /*Writes=*/true);
  if (Range)
    __atomic_fetch_add(reinterpret_cast<uint64_t *>(Range->at(Address)), Amount,
                       __ATOMIC_RELEASE);
  return Range != nullptr;
}

} // namespace amdgpusim::kfd

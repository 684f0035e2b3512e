//===- Buffer.h - A device allocation's marks and stale bytes ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Data.h has what the device holds. Addresses here are the device's.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_DATA_BUFFER_H
#define OMPTARGET_ASAN_DATA_BUFFER_H

#include "data/BadBytes.h"
#include "launch/DeviceShadow.h"
#include "memory/BlockPool.h"
#include "omptarget-asan/Data.h"
#include <set>

namespace omptarget_asan::data {

/// The most that is compared or copied at once.
constexpr uint64_t BatchSize = 256 * PageSize;

/// What the buffers of one device share. A failed copy ends the program.
class DeviceData {
public:
  explicit DeviceData(Device &D) : D(D), Uploaded(D) {}

  std::vector<uint8_t> read(Range R);
  void write(uint64_t Address, llvm::ArrayRef<uint8_t> Bytes);
  void fill(Range R, uint8_t Byte);
  uint64_t allocate(uint64_t Size);
  void release(uint64_t Address);

  /// Brings the device's table up to date, and says where it and the rest are.
  abi::data::Launch describe();
  /// Whether a kernel has copied uninitialized data to a buffer.
  bool hasSpread(bool Resets);

  Device &D;
  ShadowTable Table;
  /// How many launches are running.
  unsigned NumLaunches = 0;
  uint64_t NumBytesRead = 0;

private:
  DeviceShadow Uploaded;
  BlockPool Pool;
  abi::data::Launch Addresses = {};
};

class Buffer {
public:
  /// Without \p HasMarks it is never uninitialized. With them it is undefined
  /// until fill() or noteCopy().
  Buffer(DeviceData &Owner, Range Object, bool HasMarks);
  Buffer(const Buffer &) = delete;
  /// Gives back what it holds on the device.
  void release();

  // Uninitialized bytes.

  /// Makes all of it uninitialized, unless it is defined already.
  void fill();
  /// \p Bytes were copied to \p Begin, and \p Unwritten, if it is not empty,
  /// selects those that nobody wrote. For a copy that \p IsWhole, this is
  /// called with all of its pieces in order.
  void noteCopy(uint64_t Begin, llvm::ArrayRef<uint8_t> Bytes,
                llvm::ArrayRef<uint8_t> Unwritten, bool IsWhole);
  /// Which of the \p Bytes at \p Begin nobody wrote. Empty if there are none.
  Mask findUnwritten(uint64_t Begin, llvm::ArrayRef<uint8_t> Bytes);
  /// Which hold the fill without a mark. In a written word, such a byte may be
  /// unwritten or part of its value. None if only whole words were written.
  Mask findPerhapsUnwritten(uint64_t Begin, llvm::ArrayRef<uint8_t> Bytes);
  /// It may have to read the device, but no byte twice.
  bool hasUnwritten();
  /// Counts every byte as written, whatever it holds now or later.
  void markAll();
  /// A kernel is about to have these abi::data::Effects on it.
  void noteEffects(uint8_t Effects);
  /// A kernel that may have written it has ended.
  void noteWrites(bool HasSpread);

  // Stale bytes.

  const BadBytes &stale() const { return Stale; }
  /// As BadBytes::assign().
  void setStale(uint64_t Begin, llvm::ArrayRef<uint8_t> Which,
                const ReasonRef &Why);
  void clearStale(Range R);
  /// Clears the stale bytes that kernels have overwritten, and returns them.
  Mask takeOverwritten(Range R);
  /// Tells the device what has changed. Call takeOverwritten() for all before.
  void upload();

  DeviceData &Owner;
  const Range Object;
  /// How many launches that reach it are running.
  unsigned NumLaunches = 0;
  /// The mapping that it was allocated for, if any.
  std::shared_ptr<MappingRecord> Record;

private:
  Range block() const;
  uint64_t marks() const { return State + sizeof(abi::data::BufferState); }
  abi::data::BufferState::Tracking grain() const;
  Mask readBits(uint64_t Bitmap, Range R);
  void writeMarks(Range R, llvm::ArrayRef<uint8_t> Unwritten);
  void noteStaleChange(Range R);

  /// The address of its abi::data::BufferState, and what that holds.
  uint64_t State;
  abi::data::BufferState Header = {};
  bool IsHeaderSent = false;

  bool HasMarks;
  bool IsDefined;
  bool IsAllMarked = false;
  /// Whether it has had writes that mark each byte, and such as do not.
  bool HasByteWrites = false, HasWordWrites = false;
  /// Nothing below this is uninitialized.
  uint64_t FirstUnwritten;
  /// Whether it is known that the byte there is.
  bool IsFirstUnwrittenSure = false;

  BadBytes Stale;
  uint64_t StaleBitmap = 0;
  /// A chunk is a page's worth of bytes, counted from the object's beginning.
  /// These are the device's bits for those that have any, as we last saw them.
  std::map<uint64_t, Mask> SentChunks;
  std::set<uint64_t> ChangedChunks;
};

} // namespace omptarget_asan::data

#endif // OMPTARGET_ASAN_DATA_BUFFER_H

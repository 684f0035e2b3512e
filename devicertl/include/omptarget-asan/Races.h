//===- Races.h - The ABI of the race checks ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An image tells the plugin what each kernel may read and write, and where its
// accesses stand in the source. The plugin gives each launch cells of shadow
// (RaceHistory.h) for what it may write. If other regions may be unordered with
// the launch, it also leaves a footprint of all that it touches.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_ABI_RACES_H
#define OMPTARGET_ASAN_ABI_RACES_H

#include "omptarget-asan/Queue.h"
#include "omptarget-asan/RaceHistory.h"

namespace omptarget_asan::abi::races {

/// What the source does around an access, which suggests a cure.
enum class Idiom : uint8_t {
  None,
  /// The variable is set afresh, and then read.
  Scratch,
  // It is updated, as in `x += y`.
  Add,
  Multiply,
  And,
  Or,
  Xor,
  Min,
  Max,
  OtherUpdate,
};

struct Site {
  /// The offset from the SiteTable of its frames, innermost first. Each is
  /// "function\tfile\tline\tcolumn\n", and a NUL follows the last.
  uint32_t Frames;
  /// The line of the `nowait` construct that it is in, and of the one that it
  /// follows with no barrier between; or 0.
  uint32_t InNowait, AfterNowait;
  /// The hash of the one value that it writes, if its kind is WriteValue.
  uint32_t Value;
  /// 0 if it varies, or is larger.
  uint8_t Size;
  /// Whether it takes the result of a reduction.
  uint8_t Combines;
  /// An AccessKind.
  uint8_t Kind;
  Idiom Context;
};
static_assert(sizeof(Site) == 20);

/// An image with race checks has one. The sites follow.
struct SiteTable {
  static constexpr char Name[] = "__omptarget_asan_race_sites";
  static constexpr uint32_t MaxSites = 1 << 19;

  uint32_t NumSites;
};

/// What a kernel may do to some memory.
enum Effect : uint8_t {
  Reads = 1,
  Writes = 2,
  /// No two threads race on it, unless it is also reached in another way.
  IsRaceFree = 4,
  // Some access is not made of aligned pieces of this many bytes.
  Splits8 = 8,
  Splits4 = 16,
  Splits2 = 32,
};

/// Each kernel of such an image has one, named as the kernel with this suffix.
/// It holds sets of Effect, and one for each argument follows.
struct KernelEffects {
  static constexpr char Suffix[] = ".asan.races";

  uint16_t NumArguments;
  uint8_t OnGlobals, OnLDS, OnHeap, OnAnything;
  /// Whether it needs Launch::Buffers.
  uint16_t SearchesBuffers;
};
static_assert(sizeof(KernelEffects) == 8);

struct Buffer {
  /// A footprint has this many bits for each unit: one for each basicKind().
  static constexpr unsigned FootprintBits = 4;

  /// Begin is aligned to a cell's bytes.
  uint64_t Begin, Size;
  /// The addresses of its cells and of its footprint, or 0.
  uint64_t Cells, Footprint;
  /// The logarithms of the bytes for each cell, and for each unit.
  uint32_t CellShift, UnitShift;
};
static_assert(sizeof(Buffer) == 40);

/// The addresses that a site has reached. Starts zeroed.
struct SiteExtent {
  /// The complement of the lowest.
  Atomic<uint64_t> NotBegin;
  Atomic<uint64_t> End;
};

/// The block of Family::Races. A Buffer for each argument follows. A zeroed one
/// turns the checks off.
struct Launch {
  /// \p Argument counts from 1. The last bit serves all that have none.
  static constexpr uint32_t bitOf(uint32_t Argument) {
    return 1U << (Argument < 32 ? Argument - 1 : 31);
  }

  uint32_t NumTeams;
  /// The arguments whose Buffer is not empty.
  uint32_t WatchedArguments;
  /// The hardware thread that runs the code outside parallel regions.
  uint32_t MainThread;
  /// In its place in a cell.
  uint32_t Stamp;
  /// No flat address outside these needs a check.
  uint64_t WatchedBegin, WatchedSize;
  CellLayout Layout;
  uint64_t Witnesses;
  /// The address of a SiteExtent for each site, if there are footprints.
  uint64_t Extents;
  /// All buffers, lowest first, for pointers that stem from no argument.
  uint64_t Buffers;
  uint32_t NumBuffers;
  /// Teams share 2 to this power of copies of LDS's cells. A cell's team then
  /// tells whose it is.
  uint32_t LDSCopiesShift;
  /// The first copy. It begins at 0.
  Buffer LDS;

  const Buffer &argument(uint32_t Number) const {
    return reinterpret_cast<const Buffer *>(this + 1)[Number - 1];
  }
};
static_assert(sizeof(Launch) == 120);

/// Added to the AccessKind of an access that follows all else that its kernel
/// does, and so only leaves a footprint.
constexpr uint32_t IsLast = 8;
/// Added for Site::Combines.
constexpr uint32_t Combines = 16;
constexpr unsigned ArgumentShift = 8;
constexpr unsigned EpochShift = 2;

/// A Fault::DataRace has its own site above the type in its AccessInfo, and
/// this in place of FreedAt.
struct OtherAccess {
  static constexpr unsigned OwnSiteShift = 8;

  /// The next two are only known if this is set.
  uint64_t IsKnown : 1;
  uint64_t Site : 20;
  uint64_t Thread : 10;
  uint64_t IsOtherTeam : 1;
  uint64_t IsTeamKnown : 1;
  uint64_t Team : 31;
};
static_assert(sizeof(OtherAccess) == 8);

/// See Hooks.h for the last two parameters of each.
namespace hook {
/// void (u64 Address, u64 Size, u32 Flags | Argument << ArgumentShift,
/// u32 Site, u64 Value, u32 Acquirers | Epoch << EpochShift). A Value repeats
/// every 8 bytes.
constexpr char Access[] = "__omptarget_asan_race_access";
/// void (u64 Address, u64 Size): the heap has given out these bytes anew.
constexpr char Allocated[] = "__omptarget_asan_race_allocated";
} // namespace hook

/// Checked host code calls these, so object files depend on them. It tests a
/// table as that of HostData.h before each access.
namespace callback {
/// void (ptr WatchTable)
constexpr char Attach[] = "__omptarget_asan_host_race_attach";
/// void (ptr, u64 Size, u32 AccessKind)
constexpr char Access[] = "__omptarget_asan_host_race_access";
/// void (ptr): comes before a block of the heap is freed.
constexpr char Free[] = "__omptarget_asan_host_race_free";
/// void (): the thread's next task is a deferred target task.
constexpr char Defer[] = "__omptarget_asan_host_race_defer";
/// void (): that task has been made.
constexpr char Await[] = "__omptarget_asan_host_race_await";
} // namespace callback

} // namespace omptarget_asan::abi::races

#endif // OMPTARGET_ASAN_ABI_RACES_H

//===- LaunchShadow.h - The shadow of one launch ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_RACES_LAUNCHSHADOW_H
#define OMPTARGET_ASAN_RACES_LAUNCHSHADOW_H

#include "launch/LaunchPlan.h"
#include "mapping/MappingModel.h"
#include "races/Footprint.h"
#include "races/Workspace.h"

namespace omptarget_asan::races {

/// Finds what a launch may write, and gives that cells. If the launch is
/// followed, all that it may touch also gets a footprint.
class LaunchShadow {
public:
  using WarnFn = llvm::function_ref<void(const llvm::Twine &)>;

  /// \p Launcher is the kernel's directive.
  LaunchShadow(const Image &I, const KernelEffects &Effects,
               const LaunchRequest &Request, const MapItem &Launcher,
               bool IsFollowed)
      : I(I), Effects(Effects), Request(Request), Launcher(Launcher),
        IsFollowed(IsFollowed) {}

  void findBuffers(const Device &D, const LaunchPlan &Plan,
                   const MappingModel::State &Known);
  /// Lays the shadow out in \p Space, and adds the family's block to \p Plan.
  llvm::Error place(Workspace &Space, LaunchPlan &Plan, WarnFn Warn);
  /// For a launch that was followed, and has ended.
  llvm::Expected<std::vector<Footprint>> readFootprints(Device &D) const;

private:
  struct Buffer {
    Range Bytes;
    /// A set of abi::races::Effect.
    uint8_t Effect = 0;
    unsigned NumPaths = 0;
    bool HasCells = false;
    /// Whether it gets cells of less than four bytes for as long as there is
    /// room.
    bool HasOwnBudget = false;
    /// All but its runs, if it is to have one.
    std::optional<Footprint> Print;
    /// Whether the kernel's directive copies it back.
    bool ReturnsToHost = false;
    std::string Name;
    abi::races::Buffer Entry = {};
  };

  Buffer &add(Range Bytes, uint8_t Effect);
  void describe(Buffer &B, const Device &D, const MappingModel::State &Known);
  llvm::Error addHeap(Device &D, uint64_t Heap);
  /// Returns the bytes of cells and of tables. Addresses count from the bases.
  std::pair<uint64_t, uint64_t> layOut(uint64_t CellBase, uint64_t TableBase);
  void chooseLayout(const LaunchPlan &Plan, WarnFn Warn);
  llvm::Expected<std::vector<Run>> readRuns(Device &D, const Buffer &B,
                                            Range Reached) const;

  const Image &I;
  const KernelEffects Effects;
  const LaunchRequest Request;
  const MapItem Launcher;
  const bool IsFollowed;
  /// By their beginnings.
  std::map<uint64_t, Buffer> Buffers;
  /// Null for an argument that leads to none.
  llvm::SmallVector<const Buffer *> OfArguments;
  abi::races::Launch Block = {};
  /// Whether the proofs that the kernel was compiled with fail.
  bool ChecksAll = IsFollowed;
};

} // namespace omptarget_asan::races

#endif // OMPTARGET_ASAN_RACES_LAUNCHSHADOW_H

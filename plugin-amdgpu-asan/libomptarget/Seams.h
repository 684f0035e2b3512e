//===- Seams.h - What the patched libomptarget calls ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every line of seams.patch leads here. This folder alone knows libomptarget's
// types, and translates them for the Sanitizer.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_LIBOMPTARGET_SEAMS_H
#define OMPTARGET_ASAN_LIBOMPTARGET_SEAMS_H

#include "llvm/Support/Error.h"
#include <cstdint>
#include <memory>

class AsyncInfoTy;
struct DeviceTy;
struct HostDataToTargetTy;
struct TargetPointerResultTy;
struct TranslationTable;
struct ident_t;
struct __tgt_bin_desc;
struct __tgt_device_image;

namespace llvm::omp::target::plugin {
struct AsyncInfoWrapperTy;
class DeviceImageTy;
struct GenericDeviceTy;
struct GenericKernelTy;
} // namespace llvm::omp::target::plugin

namespace omptarget_asan {
class Event;
class PluginDevice;
struct Construct;
enum class DirectiveKind;
} // namespace omptarget_asan

namespace omptarget_asan::seam {

using namespace llvm::omp::target::plugin;

bool isEnabled();

// In the plugins; see PluginSeams.cpp.

void noticeImage(const __tgt_device_image &Image);
/// \p Agent is the handle of the GPU's hsa_agent_t.
void attach(GenericDeviceTy &Device, uint64_t Agent);
llvm::Error detach(GenericDeviceTy &Device);
/// A forked child must leave the devices to its parent.
bool mayUnload();
/// Returns whether the image uses our heap, and so needs none of the plugin's.
/// If the plugin has copied the image, \p Original is where the program has it.
bool loadImage(GenericDeviceTy &Device, DeviceImageTy &Image,
               llvm::StringRef Original = {});
/// Whether the plugin may keep a block of this size for reuse once it is freed.
bool mayRecycle(uint64_t Size);
/// Whether libomptarget records allocations for reports of its own.
bool tracesAllocations(const GenericDeviceTy &Device);
/// The size of a device heap that only the OpenMP runtime takes from.
uint64_t defaultRuntimeHeapSize();
bool allowsZeroCopy();
/// omp_target_is_accessible has said that a GPU can reach plain host memory.
void promisedHostMemory();
void locked(void *HostPointer, void *DevicePointer, uint64_t Size);
void unlocked(void *HostPointer);

struct Dispatch {
  const GenericKernelTy &Kernel;
  /// The kernel's argument segment, and the size of its explicit part.
  void *Arguments;
  uint64_t ExplicitSize;
  /// The GPU's HSA handle.
  uint64_t Agent;
  uint64_t NumTeams;
  uint32_t NumThreads;
  uint32_t StaticLDSSize;
  uint32_t FixedStackSize;
  bool UsesDynamicStack;
  /// These two may be changed.
  uint32_t &LDSSize;
  uint64_t &DynamicStackSize;
};
uint64_t argumentSegmentSize(uint64_t StockSize, uint64_t ExplicitSize);
llvm::Error prepareDispatch(GenericDeviceTy &Device, const Dispatch &D,
                            AsyncInfoWrapperTy &Stream);

void kernelsMayHaveEnded();

// On the way to abort(); see FailureSeams.cpp.

/// The thread has asked for this device, which may not exist.
void usesDevice(int Number);
void queueHasFailed(uint64_t Agent, int Status);
void memoryHasFaulted(uint64_t Agent, uint64_t Address, uint32_t Reasons);
/// Prints libomptarget's message. It returns only if there was no report.
[[gnu::format(printf, 1, 2)]] void fatalError(const char *Format, ...);

// In the list of libraries; see LibrarySeams.cpp.

void unloading(const __tgt_bin_desc &Library);
/// The caller holds the lock of the translation tables.
bool hasOwnImage(const TranslationTable &Library, int32_t Device);

// In directives; see ConstructSeams.cpp.

/// The place from which a routine was called, for a task that does its work.
struct CallSite {
  CallSite();
  std::shared_ptr<Event> Where;
};

/// While this exists, what the thread does is the work of one directive or
/// call.
class ConstructScope {
public:
  /// A target region.
  explicit ConstructScope(const ident_t *Directive);
  /// A data directive. One that neither enters nor exits is an update.
  ConstructScope(const ident_t *Directive, bool Enters, bool Exits);
  explicit ConstructScope(const CallSite &Call);
  ~ConstructScope();

private:
  ConstructScope(const ident_t *Directive, DirectiveKind Kind);

  std::unique_ptr<Construct> Current;
  Construct *Outer;
};

/// The items of a directive's clauses, or of a mapper's, as Clang lists them.
struct ItemList {
  int32_t Count;
  void *const *Bases;
  void *const *Begins;
  const int64_t *Types;
  /// Null without debug information.
  void *const *Names;
};

/// The construct turns to item \p Index.
void beginItem(int32_t Index, const ItemList &Items);
/// The current item only attaches a pointer, which libomptarget 22 leaves until
/// all others are mapped. It then resumes them, counting from 0.
void deferAttachment();
void resumeAttachment(size_t Index);
/// A mapper is about to replace this item with its own.
void beginMapper(void *Name, int64_t Type, void *Base, void *Begin,
                 int64_t Size);
void addKernelArgument(int64_t Type, const TargetPointerResultTy &Lookup,
                       void *DevicePointer);
/// The current target region has found no device.
void runsOnHost();
void shuttingDown();

// In the table of mappings; see MappingSeams.cpp.

/// The item has a new device copy. \p Pointer is what it is attached to, if
/// any.
void mapped(DeviceTy &Device, const HostDataToTargetTy &Entry,
            const HostDataToTargetTy *Pointer);
/// \p Entry is new, and for a `declare target` variable.
void declared(DeviceTy &Device, const HostDataToTargetTy &Entry);
void associated(DeviceTy &Device, const HostDataToTargetTy &Entry);
/// \p Lookup has raised the item's reference count, if it has one.
void entered(DeviceTy &Device, const TargetPointerResultTy &Lookup,
             void *HostPointer, int64_t Size, bool SkipsCopy);
void attached(DeviceTy &Device, void *HostPlace, void *HostValue,
              void *DeviceValue);
/// \p Lookup has lowered it.
void exited(DeviceTy &Device, const TargetPointerResultTy &Lookup,
            void *HostPointer, int64_t Size, int64_t Type);
void unmapped(DeviceTy &Device, const HostDataToTargetTy &Entry);
/// libomptarget will not copy the item, which \p Lookup did not find whole.
void notCopied(DeviceTy &Device, const TargetPointerResultTy &Lookup,
               void *HostPointer, int64_t Size, bool ToDevice);
/// libomptarget is about to refuse the item, which extends a mapping or is not
/// `present`.
void conflicts(DeviceTy &Device, void *HostPointer, int64_t Size);

// In copies and the user's allocations; see MemorySeams.cpp.

void allocatedByUser(void *Pointer, const char *Routine);
bool mayFree(DeviceTy &Device, void *Pointer);
bool mayFreeOnHost(void *Pointer);

enum Direction { ToDevice, FromDevice, BetweenDevices };
bool mayCopy(DeviceTy &Device, Direction Way, const void *From, void *To,
             int64_t Size);

// For the data checks; see DataSeams.cpp.

/// If so, copyAndFollow() makes the device's copies.
bool followsData(DeviceTy &Device);
/// Waits for \p Stream. A region does so before it counts its mappings down, or
/// another thread's last count could copy back ahead of its kernel.
int drain(DeviceTy &Device, AsyncInfoTy &Stream);
int copyAndFollow(DeviceTy &Device, Direction Way, void *From, void *To,
                  int64_t Size, AsyncInfoTy &Stream,
                  DeviceTy *Destination = nullptr);
void copyingOnHost(void *To, const void *From, uint64_t Size);

} // namespace omptarget_asan::seam

namespace asan = omptarget_asan::seam;

#endif // OMPTARGET_ASAN_LIBOMPTARGET_SEAMS_H

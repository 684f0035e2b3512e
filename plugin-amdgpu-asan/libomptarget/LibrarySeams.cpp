//===- LibrarySeams.cpp - Libraries that come and go ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// libomptarget 19 goes on using a library's image and variables after dlclose,
// and gives a library that has no image for a GPU that of another library.
//
//===----------------------------------------------------------------------===//

#include "PluginManager.h"
#include "Seams.h"

using namespace llvm;
using namespace omptarget_asan;

/// The plugins read an image again when they run its destructors.
static void detachFromLibrary(__tgt_device_image &Image) {
  auto *Begin = static_cast<char *>(Image.ImageStart);
  size_t Size = static_cast<char *>(Image.ImageEnd) - Begin;
  // Lasts as long as the process, and is aligned as ELF needs.
  static auto *Copies = new std::vector<std::unique_ptr<MemoryBuffer>>;
  Copies->push_back(MemoryBuffer::getMemBufferCopy({Begin, Size}));
  auto *Copy = const_cast<char *>(Copies->back()->getBufferStart());
  Image = {Copy, Copy + Size, nullptr, nullptr};
}

/// Else whatever comes to lie at the variable's address would seem mapped.
static void unmapVariable(DeviceTy &Device, const __tgt_offload_entry &Entry) {
  MappingInfoTy &Mappings = Device.getMappingInfo();
  {
    auto Table = Mappings.HostDataToTargetMap.getExclusiveAccessor();
    auto Found = Table->find(Entry.addr);
    // Another library may share the variable, and have been the one to map it.
    if (Found == Table->end() || Found->HDTT->HstPtrName != Entry.name)
      return;
  }
  Mappings.disassociatePtr(Entry.addr);
}

void seam::unloading(const __tgt_bin_desc &Library) {
  for (::DeviceImageTy &Image : PM->deviceImages())
    if (&Image.getBinaryDesc() == &Library &&
        Image.getExecutableImage().EntriesBegin)
      detachFromLibrary(Image.getExecutableImage());
  {
    std::lock_guard Guard(PM->TrlTblMtx);
    erase(PM->HostEntriesBeginRegistrationOrder, Library.HostEntriesBegin);
  }
  auto Devices = PM->getExclusiveDevicesAccessor();
  for (DeviceTy &Device : PM->devices(Devices))
    for (const __tgt_offload_entry &Entry :
         make_range(Library.HostEntriesBegin, Library.HostEntriesEnd))
      if (Entry.size)
        unmapVariable(Device, Entry);
}

bool seam::hasOwnImage(const TranslationTable &Library, int32_t Device) {
  ArrayRef<__tgt_device_image *> Images = Library.TargetsImages;
  return size_t(Device) < Images.size() && Images[Device] &&
         Images[Device]->EntriesBegin == Library.HostTable.EntriesBegin;
}

//===- LibrarySeams.cpp - Libraries that come and go ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// libomptarget goes on using a library's image and variables after dlclose. If
// a library has no image for a GPU, 19 gives it that of another library, and 22
// reads past its table or refuses the GPU to all.
//
//===----------------------------------------------------------------------===//

#include "Library.h"
#include "PluginManager.h"
#include "Seams.h"

using namespace llvm;
using namespace omptarget_asan;

/// An image is read again to say why no GPU can run it, and by 19 to run its
/// destructors.
static void detachFromLibrary(__tgt_device_image &Image) {
  StringRef Bytes = bytesOf(Image);
  // Lasts as long as the process, and is aligned as ELF needs.
  static auto *Copies = new std::vector<std::unique_ptr<MemoryBuffer>>;
  Copies->push_back(MemoryBuffer::getMemBufferCopy(Bytes));
  auto *Copy = const_cast<char *>(Copies->back()->getBufferStart());
  Image = {Copy, Copy + Bytes.size(), nullptr, nullptr};
}

/// Else whatever comes to lie at the variable's address would seem mapped.
static void unmapVariable(DeviceTy &Device, const HostVariable &Variable) {
  MappingInfoTy &Mappings = Device.getMappingInfo();
  {
    auto Table = Mappings.HostDataToTargetMap.getExclusiveAccessor();
    auto Found = Table->find(Variable.Address);
    // Another library may share the variable, and have been the one to map it.
    if (Found == Table->end() || Found->HDTT->HstPtrName != Variable.Name)
      return;
  }
  Mappings.disassociatePtr(Variable.Address);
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
    for (const HostVariable &Variable : variablesOf(Library))
      unmapVariable(Device, Variable);
}

bool seam::hasOwnImage(const TranslationTable &Library, int32_t Device) {
  ArrayRef<__tgt_device_image *> Images = Library.TargetsImages;
  return size_t(Device) < Images.size() && Images[Device] &&
         Images[Device]->EntriesBegin == Library.HostTable.EntriesBegin;
}

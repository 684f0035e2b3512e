//===- ExecutableApi.cpp - HSA calls that load code objects ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "hsa/Runtime.h"

using namespace amdgpusim;
using namespace llvm;

namespace amdgpusim {

struct Executable {
  std::mutex Mutex;
  bool IsFrozen = false;
  std::vector<std::shared_ptr<Image>> Images;
  /// Symbol handles, by name and device.
  std::map<std::pair<std::string, unsigned>, uint64_t> Symbols;
};

} // namespace amdgpusim

hsa_status_t hsa_code_object_deserialize(void *Bytes, size_t Size,
                                         const char * /*Options*/,
                                         hsa_code_object_t *Out) {
  Runtime *Machine = Runtime::get();
  if (!Machine)
    return HSA_STATUS_ERROR_NOT_INITIALIZED;
  if (!Bytes || !Size || !Out)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  Out->handle = Machine->CodeObjects.add(
      std::make_shared<std::string>(static_cast<char *>(Bytes), Size));
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_code_object_destroy(hsa_code_object_t Handle) {
  Runtime *Machine = Runtime::get();
  if (!Machine)
    return HSA_STATUS_ERROR_NOT_INITIALIZED;
  return Machine->CodeObjects.remove(Handle.handle)
             ? HSA_STATUS_SUCCESS
             : HSA_STATUS_ERROR_INVALID_CODE_OBJECT;
}

hsa_status_t
hsa_code_object_reader_create_from_memory(const void *Bytes, size_t Size,
                                          hsa_code_object_reader_t *Out) {
  Runtime *Machine = Runtime::get();
  if (!Machine)
    return HSA_STATUS_ERROR_NOT_INITIALIZED;
  if (!Bytes || !Size || !Out)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  Out->handle = Machine->Readers.add(
      std::make_shared<StringRef>(static_cast<const char *>(Bytes), Size));
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_code_object_reader_destroy(hsa_code_object_reader_t Handle) {
  Runtime *Machine = Runtime::get();
  if (!Machine)
    return HSA_STATUS_ERROR_NOT_INITIALIZED;
  return Machine->Readers.remove(Handle.handle)
             ? HSA_STATUS_SUCCESS
             : HSA_STATUS_ERROR_INVALID_CODE_OBJECT_READER;
}

hsa_status_t hsa_executable_create(hsa_profile_t, hsa_executable_state_t State,
                                   const char * /*Options*/,
                                   hsa_executable_t *Out) {
  Runtime *Machine = Runtime::get();
  if (!Machine)
    return HSA_STATUS_ERROR_NOT_INITIALIZED;
  if (!Out)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  auto New = std::make_shared<Executable>();
  New->IsFrozen = State == HSA_EXECUTABLE_STATE_FROZEN;
  Out->handle = Machine->Executables.add(std::move(New));
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_create_alt(hsa_profile_t Profile,
                                       hsa_default_float_rounding_mode_t,
                                       const char *Options,
                                       hsa_executable_t *Out) {
  return hsa_executable_create(Profile, HSA_EXECUTABLE_STATE_UNFROZEN, Options,
                               Out);
}

/// Calls \p Use with the executable locked.
static hsa_status_t
withExecutable(hsa_executable_t Handle,
               function_ref<hsa_status_t(Runtime &, Executable &)> Use) {
  Runtime *Machine = Runtime::get();
  if (!Machine)
    return HSA_STATUS_ERROR_NOT_INITIALIZED;
  std::shared_ptr<Executable> Found = Machine->Executables.find(Handle.handle);
  if (!Found)
    return HSA_STATUS_ERROR_INVALID_EXECUTABLE;
  std::lock_guard Lock(Found->Mutex);
  return Use(*Machine, *Found);
}

hsa_status_t hsa_executable_destroy(hsa_executable_t Handle) {
  return withExecutable(Handle, [&](Runtime &Machine, Executable &Exe) {
    for (const auto &[Key, SymbolHandle] : Exe.Symbols)
      Machine.Symbols.remove(SymbolHandle);
    for (const std::shared_ptr<Image> &Loaded : Exe.Images) {
      Machine.Images.remove(Loaded);
      Loaded->unload();
    }
    Machine.Executables.remove(Handle.handle);
    return HSA_STATUS_SUCCESS;
  });
}

static hsa_status_t load(Runtime &Machine, Executable &Exe, hsa_agent_t Agent,
                         StringRef Elf) {
  std::optional<unsigned> Device = Machine.deviceOf(Agent);
  if (!Device)
    return HSA_STATUS_ERROR_INVALID_AGENT;
  if (Exe.IsFrozen)
    return HSA_STATUS_ERROR_FROZEN_EXECUTABLE;

  Expected<std::shared_ptr<Image>> Loaded =
      Image::load(Elf, Machine.Arch, *Device, Machine.Memory);
  if (!Loaded) {
    printError("cannot load a code object: " + toString(Loaded.takeError()));
    return HSA_STATUS_ERROR_INVALID_CODE_OBJECT;
  }
  for (const Symbol &Defined : (*Loaded)->symbols())
    if (uint64_t &Slot = Exe.Symbols[{Defined.Name, *Device}]; !Slot)
      Slot = Machine.Symbols.add({*Loaded, &Defined});
  Exe.Images.push_back(std::move(*Loaded));
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_load_code_object(hsa_executable_t Handle,
                                             hsa_agent_t Agent,
                                             hsa_code_object_t CodeObject,
                                             const char * /*Options*/) {
  return withExecutable(Handle, [&](Runtime &Machine, Executable &Exe) {
    auto Elf = Machine.CodeObjects.find(CodeObject.handle);
    return Elf ? load(Machine, Exe, Agent, *Elf)
               : HSA_STATUS_ERROR_INVALID_CODE_OBJECT;
  });
}

hsa_status_t hsa_executable_load_agent_code_object(
    hsa_executable_t Handle, hsa_agent_t Agent, hsa_code_object_reader_t Reader,
    const char * /*Options*/, hsa_loaded_code_object_t *Out) {
  return withExecutable(Handle, [&](Runtime &Machine, Executable &Exe) {
    auto Elf = Machine.Readers.find(Reader.handle);
    if (!Elf)
      return HSA_STATUS_ERROR_INVALID_CODE_OBJECT_READER;
    // The program's bytes need not be aligned as an ELF file's are.
    hsa_status_t Status = load(Machine, Exe, Agent, Elf->str());
    if (!Status && Out)
      Out->handle = reinterpret_cast<uintptr_t>(Exe.Images.back().get());
    return Status;
  });
}

hsa_status_t hsa_executable_freeze(hsa_executable_t Handle,
                                   const char * /*Options*/) {
  return withExecutable(Handle, [&](Runtime &Machine, Executable &Exe) {
    if (std::exchange(Exe.IsFrozen, true))
      return HSA_STATUS_ERROR_FROZEN_EXECUTABLE;
    for (const std::shared_ptr<Image> &Loaded : Exe.Images)
      Machine.Images.add(Loaded);
    return HSA_STATUS_SUCCESS;
  });
}

hsa_status_t hsa_executable_validate(hsa_executable_t Handle,
                                     uint32_t *Result) {
  // Loading has rejected whatever was not valid.
  return withExecutable(Handle, [&](Runtime &, Executable &) {
    return answer<uint32_t>(Result, 0);
  });
}

hsa_status_t hsa_executable_get_symbol_by_name(hsa_executable_t Handle,
                                               const char *Name,
                                               const hsa_agent_t *Agent,
                                               hsa_executable_symbol_t *Out) {
  return withExecutable(Handle, [&](Runtime &Machine, Executable &Exe) {
    if (!Name)
      return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    auto Device = Agent ? Machine.deviceOf(*Agent) : std::nullopt;
    auto Found = Device ? Exe.Symbols.find({Name, *Device}) : Exe.Symbols.end();
    if (Found == Exe.Symbols.end())
      return HSA_STATUS_ERROR_INVALID_SYMBOL_NAME;
    return answer<hsa_executable_symbol_t>(Out, {Found->second});
  });
}

hsa_status_t hsa_executable_iterate_symbols(
    hsa_executable_t Handle,
    hsa_status_t (*Visit)(hsa_executable_t, hsa_executable_symbol_t, void *),
    void *Data) {
  if (!Visit)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  // The callback runs unlocked, since it may ask about the executable.
  std::vector<uint64_t> Symbols;
  hsa_status_t Status = withExecutable(Handle, [&](Runtime &, Executable &Exe) {
    append_range(Symbols, make_second_range(Exe.Symbols));
    return HSA_STATUS_SUCCESS;
  });
  for (size_t I = 0; I < Symbols.size() && !Status; ++I)
    Status = Visit(Handle, {Symbols[I]}, Data);
  return Status;
}

static hsa_status_t getKernelInfo(const Symbol &Found, uint32_t Attribute,
                                  void *Out) {
  const amdhsa::kernel_descriptor_t &Kernel = *Found.Kernel;
  switch (Attribute) {
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT:
    return answer<uint64_t>(Out, Found.Address);
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_KERNARG_SEGMENT_SIZE:
    return answer<uint32_t>(Out, Kernel.kernarg_size);
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_KERNARG_SEGMENT_ALIGNMENT:
    return answer<uint32_t>(Out, 16);
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE:
    return answer<uint32_t>(Out, Kernel.group_segment_fixed_size);
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_PRIVATE_SEGMENT_SIZE:
    return answer<uint32_t>(Out, Kernel.private_segment_fixed_size);
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_DYNAMIC_CALLSTACK:
    return answer<bool>(Out,
                        Kernel.kernel_code_properties &
                            amdhsa::KERNEL_CODE_PROPERTY_USES_DYNAMIC_STACK);
  default:
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
}

hsa_status_t
hsa_executable_symbol_get_info(hsa_executable_symbol_t Handle,
                               hsa_executable_symbol_info_t Attribute,
                               void *Out) {
  Runtime *Machine = Runtime::get();
  if (!Machine)
    return HSA_STATUS_ERROR_NOT_INITIALIZED;
  std::shared_ptr<const Symbol> Found = Machine->Symbols.find(Handle.handle);
  if (!Found)
    return HSA_STATUS_ERROR_INVALID_EXECUTABLE_SYMBOL;
  if (!Out)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;

  switch (rawValue(Attribute)) {
  case HSA_EXECUTABLE_SYMBOL_INFO_TYPE:
    return answer<uint32_t>(Out, Found->Kernel ? HSA_SYMBOL_KIND_KERNEL
                                               : HSA_SYMBOL_KIND_VARIABLE);
  case HSA_EXECUTABLE_SYMBOL_INFO_NAME_LENGTH:
    return answer<uint32_t>(Out, Found->Name.size());
  case HSA_EXECUTABLE_SYMBOL_INFO_NAME:
    copy(Found->Name, static_cast<char *>(Out));
    return HSA_STATUS_SUCCESS;
  case HSA_EXECUTABLE_SYMBOL_INFO_AGENT:
    return answer<hsa_agent_t>(Out, Runtime::gpu(Found->Device));
  case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS:
    return answer<uint64_t>(Out, Found->Address);
  case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_SIZE:
    return answer<uint32_t>(Out, Found->Size);
  default:
    return Found->Kernel ? getKernelInfo(*Found, rawValue(Attribute), Out)
                         : HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
}

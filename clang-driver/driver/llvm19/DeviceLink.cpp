//===- DeviceLink.cpp - LLVM 19's wrapper runs LTO itself -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DeviceLink.h"
#include "Installation.h"
#include "clang/Basic/DiagnosticDriver.h"
#include "clang/Driver/Driver.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Object/OffloadBinary.h"
#include "llvm/ObjectYAML/yaml2obj.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/YAMLTraits.h"
#include "llvm/Target/TargetMachine.h"

using namespace clang::driver;
using namespace llvm;
using namespace omptarget_asan;

void device_link::setLevel(JobEdit &Link, StringRef Level) {
  Link.removeAll("--opt-level=");
  Link.prepend("--opt-level=" + Level);
}

bool device_link::isUnoptimized(JobEdit &Link) {
  return Link.has("--opt-level=O0");
}

void device_link::loadPasses(JobEdit &Link, const Installation &Files,
                             ArrayRef<std::string> Options) {
  // First, since the plugin's options are unknown until it is loaded.
  Link.prepend("--offload-opt=-load-pass-plugin=" + Files.passPlugin());
  for (const std::string &Option : Options)
    Link.append("--offload-opt=" + Option);
}

void device_link::addRuntime(JobEdit &Link, const Installation &) {
  Link.appendOnce("-lomptarget.devicertl");
}

static std::string emptyDeviceModule() {
  LLVMContext Context;
  Module Empty("empty", Context);
  Empty.setTargetTriple(device_link::Triple);
  InitializeAllTargetMCs();
  std::string Unused;
  std::unique_ptr<TargetMachine> Machine(
      TargetRegistry::lookupTarget(device_link::Triple, Unused)
          ->createTargetMachine(device_link::Triple, "", "", {}, std::nullopt));
  Empty.setDataLayout(Machine->createDataLayout());
  std::string Bitcode;
  raw_string_ostream OS(Bitcode);
  WriteBitcodeToFile(Empty, OS);
  return Bitcode;
}

/// Writes a host object that holds an empty device module for each GPU.
static void writeEmptyObject(const std::set<std::string> &Archs,
                             raw_ostream &OS) {
  std::string Bitcode = emptyDeviceModule(), Contents;
  for (const std::string &Arch : Archs) {
    object::OffloadBinary::OffloadingImage Image = {
        object::IMG_Bitcode,
        object::OFK_OpenMP,
        /*Flags=*/0,
        {},
        MemoryBuffer::getMemBuffer(Bitcode)};
    Image.StringData["triple"] = device_link::Triple;
    Image.StringData["arch"] = Arch;
    Contents += object::OffloadBinary::write(Image).str();
  }
  std::string Description = R"(--- !ELF
FileHeader: {Class: ELFCLASS64, Data: ELFDATA2LSB, Type: ET_REL, Machine: EM_X86_64}
Symbols: []
Sections:
- {Name: .note.GNU-stack, Type: SHT_PROGBITS}
- {Name: .llvm.offloading, Type: SHT_LLVM_OFFLOADING, Flags: [SHF_EXCLUDE],
   AddressAlign: 8, Content: ')" +
                            toHex(Contents) + "'}";
  yaml::Input Reader(Description);
  yaml::convertYAML(Reader, OS,
                    [](const Twine &Message) { report_fatal_error(Message); });
}

void device_link::askForArchs(Compilation &C, JobEdit &Link,
                              const std::set<std::string> &Archs) {
  const char *Path = C.addTempFile(C.getArgs().MakeArgString(
      C.getDriver().GetTemporaryPath("offload-archs", "o")));
  if (Error E = writeToOutput(Path, [&](raw_ostream &OS) {
        writeEmptyObject(Archs, OS);
        return Error::success();
      }))
    C.getDriver().Diag(clang::diag::err_unable_to_make_temp)
        << toString(std::move(E));
  Link.append(Path);
}

void omptarget_asan::supplyOpenMP(Compilation &, const Installation &) {
  // LLVM 19's packages have it all.
}

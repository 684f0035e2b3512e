//===- ConfigFiles.cpp - Reads Clang's configuration files ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ConfigFiles.h"
#include "ClangVersion.h"
#include "Installation.h"
#include "clang/Driver/Compilation.h"
#include "clang/Driver/Driver.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Program.h"
#include "llvm/TargetParser/Host.h"

using namespace clang::driver;
using namespace llvm;
using namespace omptarget_asan;

namespace {
/// Has every file of the real file system, but empty.
class EmptyFiles : public vfs::ProxyFileSystem {
public:
  EmptyFiles() : ProxyFileSystem(vfs::getRealFileSystem()) {}

  ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine &) override {
    return ProxyFileSystem::openFileForRead("/dev/null");
  }
};
} // namespace

SmallVector<ConfigFile, 2>
omptarget_asan::readConfigFiles(const ParsedClangName &Name,
                                const opt::ArgList &Args,
                                BumpPtrAllocator &Allocator) {
  // Which files apply depends on the target and on how Clang was built, so ask
  // a driver that has nothing else to do.
  opt::ArgStringList Query = {Installation::stockClang().data()};
  for (const opt::Arg *A : Args.filtered(
           options::OPT_config, options::OPT_config_system_dir_EQ,
           options::OPT_config_user_dir_EQ, options::OPT_no_default_config,
           options::OPT_driver_mode, options::OPT_target, options::OPT_m_Group))
    A->render(Args, Query);
  DiagnosticSettings Settings(Query);
  clang::DiagnosticsEngine Silent(new clang::DiagnosticIDs, Settings.get(),
                                  new clang::IgnoringDiagConsumer);
  Driver Probe(Installation::stockClang(), sys::getDefaultTargetTriple(),
               Silent, "", makeIntrusiveRefCnt<EmptyFiles>());
  Probe.setTargetAndMode(Name);
  std::unique_ptr<Compilation> Unused(Probe.BuildCompilation(Query));

  StringRef SearchDirs[] = {Probe.UserConfigDir, Probe.SystemConfigDir,
                            Probe.Dir};
  cl::ExpansionContext Reader(Allocator, cl::tokenizeConfigFile);
  Reader.setSearchDirs(SearchDirs);
  SmallVector<ConfigFile, 2> Files;
  for (const std::string &Path : Probe.getConfigFiles()) {
    ConfigFile File = {Path, {}};
    if (!errorToBool(Reader.readConfigFile(Path, File.Args)))
      Files.push_back(std::move(File));
  }
  return Files;
}

IntrusiveRefCntPtr<vfs::FileSystem>
omptarget_asan::overlayConfigFiles(ArrayRef<ConfigFile> Files) {
  if (Files.empty())
    return vfs::getRealFileSystem();

  auto Copies = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  auto Overlay =
      makeIntrusiveRefCnt<vfs::OverlayFileSystem>(vfs::getRealFileSystem());
  Overlay->pushOverlay(Copies);
  for (const ConfigFile &File : Files) {
    std::string Text;
    raw_string_ostream OS(Text);
    for (const char *Arg : File.Args) {
      sys::printArg(OS, Arg, /*Quote=*/true);
      OS << '\n';
    }
    Copies->addFile(File.Path, 0, MemoryBuffer::getMemBufferCopy(Text));
  }
  return Overlay;
}

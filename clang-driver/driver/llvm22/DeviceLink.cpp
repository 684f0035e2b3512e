//===- DeviceLink.cpp - LLVM 22's wrapper leaves LTO to lld ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DeviceLink.h"
#include "Installation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace clang::driver;
using namespace llvm;
using namespace omptarget_asan;

static std::string forCompiler(const Twine &Arg) {
  return ("--device-compiler=" + device_link::Triple + "=" + Arg).str();
}

static std::string forLinker(const Twine &Arg) {
  return ("--device-linker=" + device_link::Triple + "=" + Arg).str();
}

void device_link::setLevel(JobEdit &Link, StringRef Level) {
  Link.removeAll(forCompiler("-O"));
  Link.prepend(forCompiler("-" + Level));
}

bool device_link::isUnoptimized(JobEdit &Link) {
  for (StringRef Arg : reverse(Link.args()))
    if (Arg.consume_front(forCompiler("-O")))
      return Arg == "0";
  return false;
}

void device_link::loadPasses(JobEdit &Link, const Installation &Files,
                             ArrayRef<std::string> Options) {
  // The wrapper would give these to lld before the plugin makes them known, and
  // to the linkers of other devices too.
  for (const char *&Arg : Link.args())
    if (StringRef Option = Arg; Option.consume_front("--offload-opt=") &&
                                Option.starts_with("-omptarget-asan"))
      Arg = Link.save(forLinker("--plugin-opt=" + Option));
  Link.prepend(forLinker("--plugin-opt=-load=" + Files.passPlugin()));
  Link.append(forLinker("--load-pass-plugin=" + Files.passPlugin()));
  // Code can be split only once LLVM has laid LDS out, which we do instead.
  Link.append(forLinker("--lto-partitions=1"));
  for (const std::string &Option : Options)
    Link.append(forLinker("--plugin-opt=" + Option));
}

/// By their paths, since lld would prefer the unpatched runtime of a complete
/// LLVM; but not plainly, or CMake would take them for the host's libraries.
void device_link::addRuntime(JobEdit &Link, const Installation &Files) {
  Link.removeAll(forLinker("-lompdevice"));
  Link.appendOnce(forLinker("--library-path=" + Files.libraryDir()));
  for (StringRef Library :
       {"openmp/lib/libompdevice.a", "libflang_rt.device.a"})
    if (sys::fs::exists(Files.libraryDir() + "/" + Library))
      Link.appendOnce(forLinker("--library=:" + Library));
}

void device_link::askForArchs(Compilation &, JobEdit &Link,
                              const std::set<std::string> &Archs) {
  Link.append("--should-extract=" + join(Archs, ","));
}

void omptarget_asan::supplyOpenMP(Compilation &C, const Installation &Files) {
  for (Command &Job : C.getJobs()) {
    JobEdit Edit(C, Job);
    if (Edit.has(forLinker("-lompdevice")))
      device_link::addRuntime(Edit, Files);
    // Both come last, so that an LLVM which has its own uses those.
    if (is_contained(Edit.args(), StringRef("-lomp")))
      Edit.append("-L" + Files.openMPDir() + "/lib");
    if (Edit.has("-cc1") && Edit.has("-fopenmp")) {
      Edit.append("-internal-isystem");
      Edit.append(Files.openMPDir() + "/include");
    }
  }
}

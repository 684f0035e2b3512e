//===- Main.cpp - Runs a program on simulated GPUs ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The launcher only sets up the environment and then becomes the program. The
// simulator itself is the HSA runtime that the program then finds, or with
// --rocm, a preloaded library that plays the kernel driver.
//
//===----------------------------------------------------------------------===//

#include "common/Architecture.h"
#include "common/Config.h"
#include "common/Statistics.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/WithColor.h"

#include <cstdlib>
#include <getopt.h>
#include <unistd.h>

using namespace amdgpusim;
using namespace llvm;

static constexpr StringLiteral Usage =
    R"(usage: amdgpu-sim [options] [--] PROGRAM [ARGUMENTS...]

Runs PROGRAM on simulated AMD GPUs, and returns its exit status.

  --arch NAME            A GPU such as gfx90a (default: what PROGRAM was built
                         for)
  --devices N            Number of GPUs (default: 1)
  --rocm PREFIX          Use the HSA and HIP runtimes in PREFIX/lib, and simulate
                         the kernel driver beneath them
  --stats FILE           Write instruction and memory counts as JSON
  --seed N               Vary the order in which waves run (default: 0)
  --threads N            Host threads that run kernels (default: one a core)
  --resident-groups N    Workgroups of a kernel that run at once (default: 32)
  --ascending-addresses  Place later device allocations higher, not lower
  --large-bar            Let the host read and write device memory
  --xnack                Let kernels reach any host memory, as HSA_XNACK=1 does
  --apu                  Make a gfx942 an MI300A, with XNACK on
  --generic-isa          List a generic ISA after a GPU's own, as newer ROCm does
  --pcie-atomics         Carry add, swap and compare-and-swap to host memory
  --verbose              Name the instruction behind each fault and trap
  --help                 Show this text
  --version              Show our version and LLVM's
)";

static void printUsage() {
  outs() << Usage << "\nGPUs:";
  for (const Architecture &Arch : architectures())
    outs() << ' ' << Arch.Name;
  outs() << '\n';
}

static Error parseNumber(StringRef Name, StringRef Text, uint64_t &Value) {
  if (Text.getAsInteger(10, Value))
    return createStringError("--" + Name + " needs a number, not '" + Text +
                             "'");
  return Error::success();
}

static Error setOption(Config &Options, StringRef Name, StringRef Value) {
  if (Name == "devices")
    return parseNumber(Name, Value, Options.Devices);
  if (Name == "seed")
    return parseNumber(Name, Value, Options.Seed);
  if (Name == "threads")
    return parseNumber(Name, Value, Options.Threads);
  if (Name == "resident-groups")
    return parseNumber(Name, Value, Options.ResidentGroups);

  if (Name == "arch")
    Options.Arch = Value;
  else if (Name == "rocm")
    Options.Rocm = Value;
  else if (Name == "stats")
    Options.StatsFile = Value;
  Options.AscendingAddresses |= Name == "ascending-addresses";
  Options.Apu |= Name == "apu";
  Options.Xnack |= Name == "xnack" || Options.Apu;
  Options.LargeBar |= Name == "large-bar" || Options.Apu;
  Options.GenericIsa |= Name == "generic-isa";
  Options.PcieAtomics |= Name == "pcie-atomics";
  Options.Verbose |= Name == "verbose";
  return Error::success();
}

/// Leaves optind at the program. This does not use llvm::cl, which has a
/// --stats of its own and would expand the program's @file arguments.
static Expected<Config> parseOptions(int Argc, char **Argv) {
  static constexpr option Known[] = {
      {"arch", required_argument, nullptr, 0},
      {"devices", required_argument, nullptr, 0},
      {"rocm", required_argument, nullptr, 0},
      {"stats", required_argument, nullptr, 0},
      {"seed", required_argument, nullptr, 0},
      {"threads", required_argument, nullptr, 0},
      {"resident-groups", required_argument, nullptr, 0},
      {"ascending-addresses", no_argument, nullptr, 0},
      {"large-bar", no_argument, nullptr, 0},
      {"xnack", no_argument, nullptr, 0},
      {"apu", no_argument, nullptr, 0},
      {"generic-isa", no_argument, nullptr, 0},
      {"pcie-atomics", no_argument, nullptr, 0},
      {"verbose", no_argument, nullptr, 0},
      {"help", no_argument, nullptr, 'h'},
      {"version", no_argument, nullptr, 'V'},
      {}};

  Config Options;
  for (int Index = 0;;) {
    StringRef Word = Argv[optind];
    switch (::getopt_long(Argc, Argv, "+:h", Known, &Index)) {
    case -1:
      if (optind == Argc)
        return createStringError("no program to run; see --help");
      return Options;
    case 0:
      if (Error Err = setOption(Options, Known[Index].name, optarg))
        return Err;
      break;
    case 'h':
      printUsage();
      std::exit(EXIT_SUCCESS);
    case 'V':
      outs() << "amdgpu-sim of omptarget-asan version " PROJECT_VERSION
                " (LLVM " LLVM_VERSION_STRING ")\n";
      std::exit(EXIT_SUCCESS);
    case ':':
      return createStringError(Word + " needs a value");
    default:
      return createStringError("unknown option '" + Word + "'; see --help");
    }
  }
}

static Error prepareStatsFile(std::string &Name) {
  // The program may change its directory.
  SmallString<128> Path(Name);
  if (std::error_code Code = sys::fs::make_absolute(Path))
    return createFileError(Path, Code);
  Name = Path.str();
  // Zero counts, for a program that never starts the runtime. A pipe must not
  // be opened twice.
  if (sys::fs::file_status Status;
      !sys::fs::status(Path, Status) && sys::fs::is_other(Status))
    return Error::success();
  return Statistics().open(Path);
}

static Error checkRocmOptions(const Config &Options) {
  for (auto [IsGiven, Name] :
       {std::pair(Options.AscendingAddresses, "--ascending-addresses"),
        std::pair(Options.GenericIsa, "--generic-isa")})
    if (IsGiven)
      return createStringError(Twine(Name) + " cannot be used with --rocm, " +
                               "where AMD's runtime decides that");
  if (Options.Apu)
    return createStringError("--apu cannot be used with --rocm, as the "
                             "simulated driver has only discrete GPUs");
  if (Options.Rocm->empty())
    return createStringError("--rocm needs a value");
  return Error::success();
}

static Error completeOptions(Config &Options) {
  if (Error Err = Options.validate())
    return Err;
  if (Options.Rocm)
    if (Error Err = checkRocmOptions(Options))
      return Err;
  return Options.StatsFile.empty() ? Error::success()
                                   : prepareStatsFile(Options.StatsFile);
}

static std::string simulatorDirectory(const char *Argv0) {
  std::string Self = sys::fs::getMainExecutable(Argv0, &optind);
  SmallString<128> Directory(sys::path::parent_path(Self));
  sys::path::append(Directory, AMDGPU_SIM_RUNTIME_DIR);
  sys::path::remove_dots(Directory, /*remove_dot_dot=*/true);
  return Directory.str().str();
}

/// Makes a list in the environment start or end with \p Item.
static void extendList(const char *Variable, StringRef Item, bool AtFront) {
  StringRef Others = std::getenv(Variable);
  std::string List = Others.empty() ? Item.str()
                     : AtFront      ? (Item + ":" + Others).str()
                                    : (Others + ":" + Item).str();
  ::setenv(Variable, List.c_str(), /*overwrite=*/1);
}

static Error useRuntimeIn(const Twine &Folder) {
  SmallString<128> Directory;
  Folder.toVector(Directory);
  if (std::error_code Code = sys::fs::make_absolute(Directory))
    return createFileError(Directory, Code);
  if (!sys::fs::exists(Directory + "/libhsa-runtime64.so.1"))
    return createStringError("libhsa-runtime64.so.1 is not in '" + Directory +
                             "'");
  if (Directory.find_first_of(":;") != StringRef::npos)
    return createStringError("LD_LIBRARY_PATH cannot hold the path '" +
                             Directory + "'");
  extendList("LD_LIBRARY_PATH", Directory, /*AtFront=*/true);
  return Error::success();
}

static Error preloadDriver(const std::string &Directory) {
  // Otherwise the program would go on without it, and find the real GPUs.
  const std::string Library = Directory + "/libamdgpu-sim-preload.so";
  if (!sys::fs::exists(Library))
    return createStringError("--rocm needs '" + Library +
                             "', which is built only if the headers of libdrm "
                             "and Linux 6 are installed");
  if (Library.find_first_of(": ") != std::string::npos)
    return createStringError("LD_PRELOAD cannot hold the path '" + Library +
                             "'");
  extendList("LD_PRELOAD", Library, /*AtFront=*/false);
  // A shared ASan runtime wants to be first, for the sake of malloc.
  extendList("ASAN_OPTIONS", "verify_asan_link_order=0", /*AtFront=*/true);
  return Error::success();
}

static Error setUpEnvironment(const Config &Options, const char *Argv0) {
#if AMDGPU_SIM_AVX2
  if (!__builtin_cpu_supports("avx2"))
    return createStringError("built for a CPU with AVX2, which this one lacks");
#endif
  const std::string Ours = simulatorDirectory(Argv0);
  if (Error Err = useRuntimeIn(Options.Rocm ? *Options.Rocm + "/lib" : Ours))
    return Err;
  if (Options.Rocm)
    if (Error Err = preloadDriver(Ours))
      return Err;
  ::setenv("OMP_TARGET_OFFLOAD", "mandatory", /*overwrite=*/1);
  ::setenv(Config::Variable, Options.serialize().c_str(), /*overwrite=*/1);
  return Error::success();
}

static int fail(const Twine &Message, ExitStatus Status) {
  WithColor::error(errs(), "amdgpu-sim") << Message << '\n';
  return Status;
}

int main(int Argc, char **Argv) {
  Expected<Config> Options = parseOptions(Argc, Argv);
  if (!Options)
    return fail(toString(Options.takeError()), Failed);

  char **Command = Argv + optind;
  StringRef Name = Command[0];
  ErrorOr<std::string> Program =
      Name.empty() ? std::string() : sys::findProgramByName(Name);
  if (!Program || !sys::fs::exists(*Program))
    return fail("cannot find the program '" + Name + "'", NotFound);

  if (Error Err = completeOptions(*Options))
    return fail(toString(std::move(Err)), Failed);
  if (Error Err = setUpEnvironment(*Options, Argv[0]))
    return fail(toString(std::move(Err)), Failed);
  ::execv(Program->c_str(), Command);
  std::string Reason = errnoAsErrorCode().message();
  return fail("cannot run '" + Name + "': " + Reason, CannotRun);
}

//===- Config.cpp - What the launcher tells the runtime -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "common/Config.h"

#include "common/Architecture.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

#include <cstdlib>

using namespace llvm;

namespace amdgpusim {

static bool fromJSON(const json::Value &Value, Config &C, json::Path Path) {
  json::ObjectMapper Map(Value, Path);
  std::string StatsFileHex;
  return Map && Map.map("arch", C.Arch) && Map.map("stats", StatsFileHex) &&
         tryGetFromHex(StatsFileHex, C.StatsFile) &&
         Map.map("devices", C.Devices) && Map.map("seed", C.Seed) &&
         Map.map("threads", C.Threads) &&
         Map.map("resident_groups", C.ResidentGroups) &&
         Map.map("ascending_addresses", C.AscendingAddresses) &&
         Map.map("large_bar", C.LargeBar) &&
         Map.map("generic_isa", C.GenericIsa) &&
         Map.map("pcie_atomics", C.PcieAtomics) && Map.map("xnack", C.Xnack) &&
         Map.map("apu", C.Apu) && Map.map("verbose", C.Verbose);
}

std::string Config::serialize() const {
  // A path need not be UTF-8, and a JSON string must.
  json::Object Fields{{"arch", Arch},
                      {"stats", toHex(StatsFile)},
                      {"devices", Devices},
                      {"seed", Seed},
                      {"threads", Threads},
                      {"resident_groups", ResidentGroups},
                      {"ascending_addresses", AscendingAddresses},
                      {"large_bar", LargeBar},
                      {"generic_isa", GenericIsa},
                      {"pcie_atomics", PcieAtomics},
                      {"xnack", Xnack},
                      {"apu", Apu},
                      {"verbose", Verbose}};
  std::string Text;
  raw_string_ostream(Text) << json::Value(std::move(Fields));
  return Text;
}

Expected<Config> Config::parse(StringRef Text) {
  Expected<Config> Parsed = json::parse<Config>(Text, Variable);
  if (Parsed)
    if (Error Err = Parsed->validate())
      return Err;
  return Parsed;
}

Error Config::validate() const {
  if (Devices < 1 || Devices > MaxDevices)
    return createStringError("--devices must be from 1 to " +
                             Twine(MaxDevices));
  if (Threads > MaxThreads)
    return createStringError("--threads must be at most " + Twine(MaxThreads));
  if (ResidentGroups < 1)
    return createStringError("--resident-groups must be at least 1");
  return Arch.empty() ? Error::success() : architecture().takeError();
}

Expected<const Architecture &> Config::architecture() const {
  Expected<const Architecture &> Gpu =
      Apu ? findApu(Arch) : findArchitecture(Arch);
  if (Gpu && Xnack && Gpu->isRdna())
    return createStringError("--xnack needs an Instinct GPU, and " + Gpu->Name +
                             " has no XNACK");
  return Gpu;
}

bool Config::hasXnack(const Architecture &Gpu) const {
  if (Gpu.isRdna())
    return false;
  // ROCr ignores any other value. Before CDNA2 the driver can turn XNACK on
  // only for the whole machine.
  StringRef Wish = std::getenv("HSA_XNACK");
  return Wish != "0" && (Xnack || (Wish == "1" && Gpu.Kind >= Family::Cdna2));
}

} // namespace amdgpusim

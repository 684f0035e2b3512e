//===- OneWave.cpp - Runs assembly on a single wave -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OneWave.h"

#include "decode/CodeCache.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

#include <gtest/gtest.h>

#include <fstream>

using namespace llvm;

namespace amdgpusim {

static std::string assemble(const Architecture &Arch,
                            const std::string &Assembly) {
  SmallString<128> Input, Output;
  EXPECT_FALSE(sys::fs::createTemporaryFile("wave", "s", Input));
  EXPECT_FALSE(sys::fs::createTemporaryFile("wave", "txt", Output));
  FileRemover RemoveInput(Input), RemoveOutput(Output);
  std::ofstream(Input.c_str()) << Assembly << "\ns_endpgm\n";
  const std::string Features = "-mattr=" + featuresOf(Arch);
  EXPECT_EQ(sys::ExecuteAndWait(LLVM_MC, {LLVM_MC, "-triple=amdgcn", "-mcpu",
                                          Arch.Name, Features, "-show-encoding",
                                          Input, "-o", Output}),
            0);

  std::string Code;
  auto Listing = MemoryBuffer::getFile(Output);
  for (StringRef Line : split(Listing ? (*Listing)->getBuffer() : "", '\n'))
    for (StringRef Byte : split(Line.split("encoding: [").second, ','))
      if (!Byte.empty())
        Code += fromHex(Byte.substr(2, 2));
  return Code;
}

OneWave::OneWave(StringRef ArchName)
    : Wave(), Pages(Table, 0), Registers(vgpr::Count * MaxWaveSize),
      LdsWords(256), ScratchWords(64 * MaxWaveSize) {
  Arch = &cantFail(findArchitecture(ArchName));
  Lanes = Arch->WaveSize;
  V = Registers.data();
  Lds = reinterpret_cast<char *>(LdsWords.data());
  LdsBytes = 1024;
  Scratch = reinterpret_cast<char *>(ScratchWords.data());
  ScratchBytesPerLane = 256;
  Memory = &Pages;
  Scalars = &Constants;
  BarrierSignals = &Signals;
  Mode = 0xf0;
  setMask(sgpr::Exec, ~uint64_t(0));
}

void OneWave::runBlock(const Block &Next) {
  Pc = Next.End;
  State = WaveState::Running;
  for (const MicroOp &Op : Next.Ops)
    if (State == WaveState::Running)
      Op.Run(*this, Op);
}

void OneWave::run(const std::string &Assembly) {
  std::string Code = assemble(*Arch, Assembly);
  Pc = 0x1000;
  CodeCache Cache(*Arch, Window{Pc, Code.size(), Code.data()});
  do {
    ASSERT_TRUE(Cache.contains(Pc));
    runBlock(Cache.blockAt(Pc, FloatMode{uint8_t(Mode)}));
  } while (State == WaveState::Running);
}

unsigned OneWave::runEachWord(std::string Code) {
  CodeCache Cache(*Arch, Window{0, Code.size(), Code.data()});
  unsigned Valid = 0;
  for (uint64_t Start = 0; Cache.contains(Start); Start += 4) {
    setMask(sgpr::Exec, ~uint64_t(0));
    const Block &Next = Cache.blockAt(Start, FloatMode{uint8_t(Mode)});
    runBlock(Next);
    Valid += Next.Instructions > 1;
  }
  return Valid;
}

void OneWave::fill(unsigned Register, uint32_t Value) {
  std::fill_n(row(Register), Lanes, Value);
}

void OneWave::fillWith(unsigned Register,
                       const std::function<uint32_t(unsigned)> &OfLane) {
  for (unsigned Lane = 0; Lane < Lanes; ++Lane)
    v(Register, Lane) = OfLane(Lane);
}

} // namespace amdgpusim

//===- OneWave.h - Runs assembly on a single wave ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_TESTS_UNIT_SIMULATOR_ONEWAVE_H
#define SIMULATOR_TESTS_UNIT_SIMULATOR_ONEWAVE_H

#include "decode/Block.h"
#include "isa/Values.h"

#include <functional>
#include <string>
#include <vector>

namespace amdgpusim {

/// All lanes start active, with zeroed registers and 1 KiB of LDS. Each lane
/// has 256 bytes of scratch memory.
class OneWave : public Wave {
public:
  explicit OneWave(llvm::StringRef ArchName);

  /// Assembles \p Assembly and runs it to its end, or to a fault.
  void run(const std::string &Assembly);
  /// Runs one block from each word of machine code. Returns how many of them
  /// got past their first instruction.
  unsigned runEachWord(std::string Code);

  uint32_t &v(unsigned Register, unsigned Lane = 0) {
    return row(Register)[Lane];
  }
  void fill(unsigned Register, uint32_t Value);
  void fillWith(unsigned Register,
                const std::function<uint32_t(unsigned)> &OfLane);
  /// The first \p Count lanes of a register.
  std::vector<uint32_t> lanes(unsigned Register, unsigned Count) const {
    return {row(Register), row(Register) + Count};
  }

private:
  void runBlock(const Block &Next);

  PageTable Table;
  PageTableCache Pages;
  ScalarCache Constants;
  unsigned Signals = 0;
  std::vector<uint32_t> Registers, LdsWords, ScratchWords;
};

using Words = std::vector<uint32_t>;

} // namespace amdgpusim

#endif // SIMULATOR_TESTS_UNIT_SIMULATOR_ONEWAVE_H

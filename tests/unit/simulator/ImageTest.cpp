//===- ImageTest.cpp - Loading good and bad code objects ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "loader/Image.h"

#include "llvm/BinaryFormat/ELF.h"

#include <gtest/gtest.h>

#include <fstream>
#include <random>

using namespace amdgpusim;
using namespace llvm;

namespace {

class Loading : public testing::Test {
protected:
  static std::string codeObject(const std::string &Name = "gfx90a") {
    std::ifstream File(KERNELS_DIR "/Kernels." + Name + ".hsaco");
    return {std::istreambuf_iterator<char>(File), {}};
  }
  static ELF::Elf64_Ehdr &header(std::string &Elf) {
    return *reinterpret_cast<ELF::Elf64_Ehdr *>(Elf.data());
  }
  /// Empty if \p Elf loads.
  std::string errorOf(const std::string &Elf) {
    return toString(Image::load(Elf, Arch, 0, *Pools).takeError());
  }

  const Architecture &Arch = cantFail(findArchitecture("gfx90a"));
  Statistics Stats;
  std::unique_ptr<Allocator> Pools =
      cantFail(Allocator::create(Arch, Config(), Stats));
};

TEST_F(Loading, ImageIsOneAllocation) {
  auto Loaded = cantFail(Image::load(codeObject(), Arch, 0, *Pools));
  ASSERT_FALSE(Loaded->symbols().empty());
  for (const Symbol &Defined : Loaded->symbols())
    EXPECT_EQ(Pools->find(Defined.Address)->Address, Loaded->loadDelta());
  Loaded->unload();
  EXPECT_FALSE(Pools->find(Loaded->loadDelta()));
}

TEST_F(Loading, SaysWhyItRefuses) {
  EXPECT_EQ(errorOf(std::string(100, 'x')),
            "it is not an AMDGPU HSA code object");
  EXPECT_EQ(errorOf(codeObject("gfx1100")), "it was not built for gfx90a");

  std::string Elf = codeObject();
  header(Elf).e_flags |= ELF::EF_AMDGPU_FEATURE_XNACK_ON_V4;
  EXPECT_EQ(errorOf(Elf), "it needs XNACK, which is off");
  header(Elf).e_type = ELF::ET_REL;
  EXPECT_EQ(errorOf(Elf), "it is not linked");
}

TEST_F(Loading, XnackMustMatch) {
  Config Options;
  Options.Xnack = true;
  Pools = cantFail(Allocator::create(Arch, Options, Stats));
  std::string Elf = codeObject();
  auto ErrorWith = [&](uint32_t Xnack) {
    header(Elf).e_flags &= ~ELF::EF_AMDGPU_FEATURE_XNACK_V4;
    header(Elf).e_flags |= Xnack;
    return errorOf(Elf);
  };
  EXPECT_EQ(ErrorWith(ELF::EF_AMDGPU_FEATURE_XNACK_ANY_V4), "");
  EXPECT_EQ(ErrorWith(ELF::EF_AMDGPU_FEATURE_XNACK_ON_V4), "");
  EXPECT_EQ(ErrorWith(ELF::EF_AMDGPU_FEATURE_XNACK_OFF_V4),
            "it needs XNACK to be off, and it is on");
}

TEST_F(Loading, GenericCodeRunsOnItsFamilyOnly) {
  std::string Elf = codeObject("gfx1100");
  header(Elf).e_flags = ELF::EF_AMDGPU_MACH_AMDGCN_GFX11_GENERIC;
  for (const Architecture &Other : architectures())
    EXPECT_EQ(errorToBool(Image::load(Elf, Other, 0, *Pools).takeError()),
              !Other.Name.starts_with("gfx11"))
        << Other.Name.str();
}

TEST_F(Loading, EveryTruncationIsAnError) {
  const std::string Elf = codeObject();
  for (size_t Size = 0; Size < Elf.size(); Size += 61)
    EXPECT_NE(errorOf(Elf.substr(0, Size)), "") << Size;
}

TEST_F(Loading, CorruptionNeverCrashes) {
  const std::string Good = codeObject();
  std::mt19937 Random(1);
  unsigned Refused = 0;
  for (unsigned Round = 0; Round < 1500; ++Round) {
    std::string Elf = Good;
    // The headers are at the two ends.
    for (unsigned I = 0; I < 6; ++I) {
      size_t Offset = Random() % (I < 2 ? 1024 : Elf.size());
      Elf[I % 2 ? Offset : Elf.size() - 1 - Offset] = char(Random());
    }
    Refused += !errorOf(Elf).empty();
  }
  EXPECT_GT(Refused, 100U);
}

} // namespace

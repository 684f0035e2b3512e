// An LD_AUDIT library that counts a process's calls of each HSA function, and
// at exit prints a line for each. libomptarget finds them with dlsym, which
// LD_PRELOAD cannot intercept.

#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <link.h>
#include <utility>

namespace {

struct Function {
  const char *Name;
  uintptr_t Address;
  std::atomic<uint64_t> Calls;
};

constexpr size_t MaxFunctions = 128;
Function Functions[MaxFunctions];
std::atomic<size_t> NumFunctions;

} // namespace

/// HSA's parameters and results are all words, and a callee ignores extra ones.
template <size_t Index, typename... Words>
static uintptr_t count(Words... Arguments) {
  Function &F = Functions[Index];
  ++F.Calls;
  return reinterpret_cast<uintptr_t (*)(Words...)>(F.Address)(Arguments...);
}

template <size_t... Indices>
static constexpr auto makeCounters(std::index_sequence<Indices...>) {
  using W = uintptr_t;
  return std::array{&count<Indices, W, W, W, W, W, W, W, W, W, W>...};
}

[[gnu::destructor]] static void printCounts() {
  for (size_t I = 0; I < NumFunctions; ++I)
    std::printf("%s %lu\n", Functions[I].Name, Functions[I].Calls.load());
  std::fflush(stdout);
}

// NOLINTBEGIN(readability-identifier-naming): the loader fixes these names.
extern "C" {

unsigned la_version(unsigned) { return LAV_CURRENT; }

unsigned la_objopen(link_map *Library, Lmid_t, uintptr_t *) {
  if (std::strstr(Library->l_name, "libhsa-runtime64"))
    return LA_FLG_BINDTO;
  return std::strstr(Library->l_name, "libomptarget") ? LA_FLG_BINDFROM : 0;
}

uintptr_t la_symbind64(Elf64_Sym *Symbol, unsigned, uintptr_t *, uintptr_t *,
                       unsigned *, const char *Name) {
  if (std::strncmp(Name, "hsa_", 4) != 0)
    return Symbol->st_value;
  size_t Index = NumFunctions++;
  if (Index >= MaxFunctions)
    std::abort();
  Functions[Index].Name = strdup(Name);
  Functions[Index].Address = Symbol->st_value;
  constexpr auto Counters =
      makeCounters(std::make_index_sequence<MaxFunctions>());
  return reinterpret_cast<uintptr_t>(Counters[Index]);
}

} // extern "C"
// NOLINTEND(readability-identifier-naming)

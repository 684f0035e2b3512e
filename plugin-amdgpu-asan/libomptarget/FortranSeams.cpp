//===- FortranSeams.cpp - The bounds of what Fortran maps -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Construct.h"
#include "PluginDevice.h"
#include "PluginManager.h"
#include "Seams.h"
#include "llvm/ADT/DenseMap.h"

using namespace llvm;
using namespace omptarget_asan;
using fortran::ArrayShape;

namespace {
/// By an item's text and its base. A `nowait` directive maps on another thread,
/// and most directives map nothing new, so an entry has no end of its own.
using DescribedArrays =
    DenseMap<std::pair<const void *, uint64_t>, std::optional<ArrayShape>>;
} // namespace

static ProtectedObj<DescribedArrays> &describedArrays() {
  static auto *Arrays = new ProtectedObj<DescribedArrays>;
  return *Arrays;
}

extern "C" void __omptarget_asan_describe_array(const void *Item,
                                                const abi::Descriptor *Array) {
  constexpr size_t MaxEntries = 1 << 14;
  auto Arrays = describedArrays().getExclusiveAccessor();
  if (Arrays->size() == MaxEntries)
    Arrays->clear();
  (*Arrays)[{Item, Array->Data}] = ArrayShape::get(*Array);
}

std::shared_ptr<const ArrayShape> Construct::findShape() const {
  if (!Item.Directive.isFortran())
    return nullptr;
  std::optional<ArrayShape> Shape =
      Item.Clause.has(MapClause::Attaches)
          ? ArrayShape::get(*static_cast<const abi::Descriptor *>(Base))
          : describedArrays().getExclusiveAccessor()->lookup(
                {Text, addressOf(Base)});
  return Shape ? std::make_shared<ArrayShape>(*Shape) : nullptr;
}

//===- CheckPlanner.cpp - What each check tests ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CheckPlanner.h"
#include "AMDGPU.h"
#include "Clusters.h"
#include "UnprovenAccesses.h"
#include "Versioning.h"
#include "omptarget-asan/Hooks.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::bounds;

bool bounds::canRedirect(const Access &A) {
  unsigned AddressSpace = A.Pointer->get()->getType()->getPointerAddressSpace();
  return A.Kind != Access::Call && AddressSpace != amdgpu::LDS &&
         AddressSpace != amdgpu::Private &&
         A.fixedSize().value_or(UINT64_MAX) <= abi::SinkSize &&
         A.Alignment <= abi::SinkSize;
}

Reference CheckPlanner::referenceFor(Instruction &Place, Value *Pointer,
                                     Value *Size, Value *Distance) {
  BoundsSource Source = BoundsSource::find(Pointer, Size, Fixed, Caches);
  Caches.planTest(Source, Place);
  auto *FixedSize = dyn_cast<ConstantInt>(Size);
  std::optional<IndexedBytes> Bytes;
  if (optimizesChecksOf(F) && FixedSize && !isLikelyBad(Place) &&
      !RangeQuery::match(Place))
    Bytes = IndexedBytes::match(Pointer, 0, FixedSize->getSExtValue());
  return {Source, Bytes ? Windows.add(Place, *Bytes) : std::nullopt, Distance};
}

Reference CheckPlanner::referenceForCall(Instruction &Call) {
  BoundsSource Source = Caches.cacheForCalls();
  Caches.planTest(Source, Call);
  return {Source, std::nullopt};
}

/// A bad address is not in bounds, and one that claims to be is poison. The
/// code generator would take a sum in its index for one that cannot wrap.
static void dropInBounds(Value *Pointer) {
  while (auto *GEP = dyn_cast<GetElementPtrInst>(Pointer)) {
    GEP->dropPoisonGeneratingFlags();
    Pointer = GEP->getPointerOperand();
  }
}

/// Whether \p Write is sure to follow \p Read, as in `P[I] += X`.
static bool isUpdate(const Access &Read, const Access &Write) {
  Instruction &Load = Read.instruction(), &Store = Write.instruction();
  return isa<LoadInst>(Load) && isa<StoreInst>(Store) &&
         Read.Pointer->get() == Write.Pointer->get() &&
         Read.Size == Write.Size && canRedirect(Read) && canRedirect(Write) &&
         !amdgpu::isPlainlyUniform(Read.Pointer->get()) && !isLikelyBad(Load) &&
         !isInFallback(Load) && Load.getParent() == Store.getParent() &&
         std::none_of(Load.getIterator(), Store.getIterator(),
                      [](Instruction &I) { return I.mayHaveSideEffects(); });
}

Site CheckPlanner::siteOf(const Access &A) const {
  Value *Pointer = A.Pointer->get();
  // One address on the stack is other bytes for each lane.
  bool IsGlobal = is_contained({amdgpu::Global, amdgpu::Constant},
                               Pointer->getType()->getPointerAddressSpace());
  return {A, A.location(),
          amdgpu::isPlainlyUniform(Pointer) ||
              (optimizesChecksOf(F) && IsGlobal &&
               !Uniformity.isDivergentUse(*A.Pointer))};
}

SmallVector<Plan, 0> CheckPlanner::planChecks() {
  SmallVector<Plan, 0> Plans;
  SmallVector<Access> All = findUnprovenAccesses(F);
  for (ArrayRef<Access> Rest = All; !Rest.empty();) {
    const Access &A = Rest.front();
    Plan &P = Plans.emplace_back();
    size_t Count = optimizesChecksOf(F) ? countNodeLoads(Rest) : 0;
    for (const Access &Each : Rest.take_front(std::max<size_t>(Count, 1)))
      P.Sites.push_back(siteOf(Each));
    if (Count) {
      Cluster Fields =
          clusterAccesses(Rest.take_front(Count), Distances::Certain).front();
      P.Begin = Fields.Begin;
      P.Size = ConstantInt::get(Type::getInt64Ty(F.getContext()),
                                Fields.End - Fields.Begin);
    } else {
      P.Size = A.Size;
    }
    P.Against = A.Kind == Access::Call
                    ? referenceForCall(A.instruction())
                    : referenceFor(A.instruction(), A.Pointer->get(), P.Size);
    // Such a test ignores the pointer, and LLVM moves to LDS only those stack
    // variables whose pointers claim to stay inside.
    if (!isa_and_present<AllocaInst>(P.Against.Source.Variable))
      for (const Site &Each : P.Sites)
        dropInBounds(Each.A.Pointer->get());
    // Other bounds never change, so LLVM itself shares their tests.
    P.IsUpdate = optimizesChecksOf(F) && !Count && P.Against.Source.IsCache &&
                 !P.Against.Window && Rest.size() > 1 && isUpdate(A, Rest[1]);
    if (P.IsUpdate)
      P.Sites.push_back(siteOf(Rest[1]));
    Rest = Rest.drop_front(P.Sites.size());
  }
  return Plans;
}

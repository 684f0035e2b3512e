//===- LinearAddress.cpp - A pointer as a base and a sum ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LinearAddress.h"
#include "AMDGPU.h"
#include "Accesses.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/PatternMatch.h"
#include <map>

using namespace llvm;
using namespace omptarget_asan;

LinearAddress::LinearAddress(Value *Pointer, const DataLayout &DL)
    : Base(Pointer), Offset(DL.getIndexTypeSizeInBits(Pointer->getType()), 0) {
  unsigned Width = Offset.getBitWidth();
  while (auto *GEP = dyn_cast<GEPOperator>(Base)) {
    MapVector<Value *, APInt> Steps;
    APInt Fixed(Width, 0);
    if (!GEP->collectOffset(DL, Width, Steps, Fixed))
      break;
    Offset += Fixed;
    for (auto [Index, Scale] : Steps) {
      using namespace PatternMatch;
      Value *Rest;
      const APInt *Addend;
      while (Index->getType()->getScalarSizeInBits() >= Width &&
             match(Index, m_AddLike(m_Value(Rest), m_APInt(Addend)))) {
        Offset += Addend->trunc(Width) * Scale;
        Index = Rest;
      }
      Indices.insert({Index, APInt(Width, 0)}).first->second += Scale;
    }
    Base = GEP->getPointerOperand();
  }
}

SmallVector<Cluster>
omptarget_asan::clusterAccesses(ArrayRef<Access> Accesses) {
  // Far beyond any struct or tile, and far from overflow.
  constexpr unsigned MaxOffsetBits = 24;
  using Terms = SmallVector<std::pair<Value *, uint64_t>, 3>;
  struct Entry {
    size_t Index;
    int64_t FirstOffset;
  };
  std::map<Terms, Entry> Entries;
  SmallVector<Cluster> Clusters;

  for (const Access &A : Accesses) {
    if (isa<CallBase>(A.instruction()))
      continue;
    LinearAddress Address(A.Pointer->get(), A.instruction().getDataLayout());
    if (!Address.Offset.isSignedIntN(MaxOffsetBits))
      continue;
    Terms Key = {{Address.Base, 1}};
    for (const auto &[Index, Scale] : Address.Indices)
      Key.emplace_back(Index, Scale.getZExtValue());
    sort(Key);

    int64_t Offset = Address.Offset.getSExtValue();
    auto [It, IsNew] = Entries.try_emplace(Key, Entry{Clusters.size(), Offset});
    if (IsNew)
      Clusters.push_back({{}, 0, 0});
    Cluster &C = Clusters[It->second.Index];
    Offset -= It->second.FirstOffset;
    C.Members.push_back(&A);
    C.Begin = std::min(C.Begin, Offset);
    C.End = std::max<int64_t>(C.End, Offset + *A.fixedSize());
  }
  return Clusters;
}

size_t omptarget_asan::countNodeLoads(ArrayRef<Access> Accesses) {
  Instruction &First = Accesses.front().instruction();
  const DataLayout &DL = First.getDataLayout();
  Value *Node = LinearAddress(Accesses.front().Pointer->get(), DL).Base;
  if (!isa<PHINode>(Node) || findRoot(Node) ||
      !is_contained({amdgpu::Flat, amdgpu::Global},
                    Node->getType()->getPointerAddressSpace()))
    return 0;

  size_t Count = 0;
  for (Instruction *I = &First;
       I && Count < Accesses.size() && !I->mayHaveSideEffects();
       I = I->getNextNode()) {
    const Access &A = Accesses[Count];
    if (I != &A.instruction())
      continue;
    LinearAddress Field(A.Pointer->get(), DL);
    if (!isa<LoadInst>(I) || Field.Base != Node || !Field.Indices.empty() ||
        Field.Offset.uge(MaxNodeSize) || A.Alignment > MaxNodeSize ||
        Field.Offset.getZExtValue() + *A.fixedSize() > MaxNodeSize)
      break;
    ++Count;
  }
  return Count > 1 ? Count : 0;
}

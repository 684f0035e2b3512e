//===- Disjointness.cpp - Prove accesses apart ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Disjointness.h"
#include "LinearAddress.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace omptarget_asan;
using namespace omptarget_asan::races;

using Monomial = Polynomial::key_type;

/// Variables are numbered so: the kernel's arguments, then the digits, of which
/// the first is the whole iteration, then all other values.
static constexpr unsigned FirstDigit = 1 << 16, FirstOpaque = 1 << 17;

static Polynomial constant(int64_t C) {
  return C ? Polynomial{{{}, C}} : Polynomial{};
}
static Polynomial variable(unsigned Number) { return {{{Number}, 1}}; }

static void addTerm(Polynomial &P, const Monomial &Term, uint64_t Factor) {
  P[Term] = int64_t(uint64_t(P[Term]) + Factor);
  if (!P[Term])
    P.erase(Term);
}

static Polynomial sum(Polynomial A, const Polynomial &B, int64_t Sign = 1) {
  for (const auto &[Term, Factor] : B)
    addTerm(A, Term, uint64_t(Factor) * Sign);
  return A;
}

static Polynomial product(const Polynomial &A, const Polynomial &B) {
  Polynomial Result;
  for (const auto &[X, FactorX] : A)
    for (const auto &[Y, FactorY] : B) {
      Monomial Term;
      std::merge(X.begin(), X.end(), Y.begin(), Y.end(),
                 std::back_inserter(Term));
      addTerm(Result, Term, uint64_t(FactorX) * FactorY);
    }
  return Result;
}

/// The quotient, or 0 unless the division is exact.
static Polynomial quotient(Polynomial A, const Polynomial &B) {
  auto Leading = [](const Polynomial &P) {
    return *max_element(P, [](const auto &X, const auto &Y) {
      return std::pair(X.first.size(), Y.first) <
             std::pair(Y.first.size(), X.first);
    });
  };
  Polynomial Result;
  while (!A.empty() && !B.empty()) {
    auto [X, FactorX] = Leading(A);
    auto [Y, FactorY] = Leading(B);
    Monomial Term;
    std::set_difference(X.begin(), X.end(), Y.begin(), Y.end(),
                        std::back_inserter(Term));
    if (Term.size() + Y.size() != X.size() || FactorY < 1 || FactorX % FactorY)
      return {};
    Polynomial Step = {{Term, FactorX / FactorY}};
    Result = sum(Result, Step);
    A = sum(A, product(Step, B), -1);
  }
  return Result;
}

/// Removes from \p P the terms that have \p Variable, and returns their sum
/// divided by it.
static Polynomial takeCoefficient(Polynomial &P, unsigned Variable) {
  Polynomial Coefficient;
  for (const auto &[Term, Factor] : Polynomial(P)) {
    Monomial Rest = Term;
    if (auto *At = find(Rest, Variable); At != Rest.end()) {
      Rest.erase(At);
      Coefficient[Rest] = Factor;
      P.erase(Term);
    }
  }
  return Coefficient;
}

/// Whether \p P is the same in all threads.
static bool isUniform(const Polynomial &P) {
  return all_of(make_first_range(P), [](const Monomial &Term) {
    return Term.empty() || Term.back() < FirstDigit;
  });
}

namespace {

class Prover {
public:
  explicit Prover(const DominatorTree &DT) : DT(DT) {}

  std::optional<Conditions> run(Argument &Base,
                                ArrayRef<AccessMarker> Accesses);

private:
  /// A digit that is split is Quotient * Divisor + Remainder.
  struct Digit {
    Polynomial Divisor;
    unsigned Quotient = 0, Remainder = 0;
  };

  Digit &digit(unsigned Number) { return Digits[Number - FirstDigit]; }
  std::optional<IterationMarker> findIteration(Instruction &I) const;
  bool enter(IterationMarker Iteration);
  Polynomial expand(unsigned Number);
  Polynomial read(Value *V);
  std::optional<Polynomial> readOperation(Value *V);
  std::optional<Polynomial> readDivision(const Polynomial &Dividend,
                                         const Polynomial &Divisor,
                                         bool WantsRemainder);
  std::optional<Polynomial> readOffset(Value *Pointer, Argument &Base);
  bool takeDigit(Polynomial &Offset, unsigned Number, const Polynomial &Extent,
                 Polynomial &Span, Conditions &Needed);

  const DominatorTree &DT;
  SmallVector<Digit> Digits = {Digit()};
  /// The value that counts the current iteration, and what is added to it.
  Value *Counter = nullptr;
  Polynomial CounterOffset;
  SmallVector<Value *> Opaque;
  /// Reading is exponential in the depth of an expression.
  unsigned Budget = 0;
};

} // namespace

std::optional<IterationMarker> Prover::findIteration(Instruction &I) const {
  for (const DomTreeNode *Node = DT[I.getParent()]; Node;
       Node = Node->getIDom())
    for (Instruction &Before : reverse(*Node->getBlock()))
      if (std::optional<IterationMarker> Found = IterationMarker::match(Before);
          Found && DT.dominates(&Before, &I))
        return Found;
  return std::nullopt;
}

bool Prover::enter(IterationMarker Iteration) {
  Counter = nullptr;
  Budget = 2000;
  Polynomial Number = read(Iteration.number());
  for (const auto &[Term, Factor] : Number)
    if (Term.size() == 1 && Term[0] >= FirstOpaque && Factor == 1) {
      Counter = Opaque[Term[0] - FirstOpaque];
      CounterOffset = sum(Number, variable(Term[0]), -1);
    }
  return Counter;
}

Polynomial Prover::expand(unsigned Number) {
  Digit D = digit(Number);
  return D.Quotient
             ? sum(product(expand(D.Quotient), D.Divisor), expand(D.Remainder))
             : variable(Number);
}

std::optional<Polynomial> Prover::readDivision(const Polynomial &Dividend,
                                               const Polynomial &Divisor,
                                               bool WantsRemainder) {
  for (unsigned Number = FirstDigit; Number < FirstDigit + Digits.size();
       ++Number) {
    if (!isUniform(Divisor) || Dividend != expand(Number))
      continue;
    if (!digit(Number).Quotient) {
      unsigned Next = FirstDigit + Digits.size();
      digit(Number) = {Divisor, Next, Next + 1};
      Digits.append(2, Digit());
    }
    if (const Digit &D = digit(Number); D.Divisor == Divisor)
      return expand(WantsRemainder ? D.Remainder : D.Quotient);
  }
  return std::nullopt;
}

std::optional<Polynomial> Prover::readOperation(Value *V) {
  Value *X, *Y;
  const APInt *C;
  if (match(V, m_APInt(C)) && C->getBitWidth() <= 64)
    return constant(C->getSExtValue());
  if (match(V, m_CombineOr(m_ZExtOrSExt(m_Value(X)), m_Trunc(m_Value(X)))) ||
      match(V, m_Freeze(m_Value(X))) ||
      match(V, m_And(m_Value(X), m_SpecificInt(UINT32_MAX))))
    return X->getType()->getScalarSizeInBits() >= 32 &&
                   V->getType()->getScalarSizeInBits() >= 32
               ? std::optional(read(X))
               : std::nullopt;
  if (match(V, m_AddLike(m_Value(X), m_Value(Y))))
    return sum(read(X), read(Y));
  if (match(V, m_Sub(m_Value(X), m_Value(Y))))
    return sum(read(X), read(Y), -1);
  if (match(V, m_Not(m_Value(X))))
    return sum(constant(-1), read(X), -1);
  if (match(V, m_Mul(m_Value(X), m_Value(Y))))
    return product(read(X), read(Y));
  if (match(V, m_Shl(m_Value(X), m_APInt(C))) && C->ult(63))
    return product(read(X), constant(int64_t(1) << C->getZExtValue()));
  if (match(V, m_IDiv(m_Value(X), m_Value(Y))))
    return readDivision(read(X), read(Y), /*WantsRemainder=*/false);
  if (match(V, m_IRem(m_Value(X), m_Value(Y))))
    return readDivision(read(X), read(Y), /*WantsRemainder=*/true);
  if (match(V, m_And(m_Value(X), m_LowBitMask(C))) && C->ult(INT32_MAX))
    return readDivision(read(X), constant(C->getSExtValue() + 1),
                        /*WantsRemainder=*/true);
  if (!match(V, m_Shr(m_Value(X), m_APInt(C))) || C->uge(63))
    return std::nullopt;
  // InstCombine extends a sign by shifting left and right.
  int64_t Power = int64_t(1) << C->getZExtValue();
  Polynomial Shifted = read(X);
  if (any_of(make_second_range(Shifted), [&](int64_t F) { return F % Power; }))
    return readDivision(Shifted, constant(Power), /*WantsRemainder=*/false);
  for (int64_t &Factor : make_second_range(Shifted))
    Factor /= Power;
  return Shifted;
}

Polynomial Prover::read(Value *V) {
  if (V == Counter)
    return sum(expand(FirstDigit), CounterOffset, -1);
  if (auto *Parameter = dyn_cast<Argument>(V);
      Parameter && V->getType()->isIntegerTy())
    return variable(Parameter->getArgNo());
  if (Budget) {
    --Budget;
    if (std::optional<Polynomial> Known = readOperation(V))
      return *Known;
  }
  if (!is_contained(Opaque, V))
    Opaque.push_back(V);
  return variable(FirstOpaque + (find(Opaque, V) - Opaque.begin()));
}

std::optional<Polynomial> Prover::readOffset(Value *Pointer, Argument &Base) {
  Polynomial Offset;
  while ((Pointer = Pointer->stripPointerCasts()) != &Base) {
    LinearAddress Address(Pointer, Base.getParent()->getDataLayout());
    if (Address.Base == Pointer)
      return std::nullopt;
    Offset = sum(Offset, constant(Address.Offset.getSExtValue()));
    for (const auto &[Index, Scale] : Address.Indices)
      Offset =
          sum(Offset, product(read(Index), constant(Scale.getSExtValue())));
    Pointer = Address.Base;
  }
  return Offset;
}

/// Removes from \p Offset the digit \p Number, which is below \p Extent. \p
/// Span is the room that the lower digits take, and becomes that with this one.
bool Prover::takeDigit(Polynomial &Offset, unsigned Number,
                       const Polynomial &Extent, Polynomial &Span,
                       Conditions &Needed) {
  if (Digit D = digit(Number); D.Quotient)
    return takeDigit(Offset, D.Remainder, D.Divisor, Span, Needed) &&
           takeDigit(Offset, D.Quotient, quotient(Extent, D.Divisor), Span,
                     Needed);
  Polynomial Stride = takeCoefficient(Offset, Number);
  // There is no span above a digit whose extent is unknown.
  if (Span.empty() || !isUniform(Stride))
    return false;
  Polynomial Slack = sum(Stride, Span, -1);
  auto IsNegative = [](int64_t Factor) { return Factor < 0; };
  Span = product(Stride, Extent);
  // The arguments in it are sizes, and so are not negative.
  if (none_of(make_second_range(Slack), IsNegative))
    return true;
  Needed.push_back(Slack);
  return !all_of(make_second_range(Slack), IsNegative);
}

std::optional<Conditions> Prover::run(Argument &Base,
                                      ArrayRef<AccessMarker> Accesses) {
  Polynomial Common;
  int64_t Lowest = 0, Highest = 0;
  // What was read before a digit was split must be read again.
  for (size_t Known = 0; Known != Digits.size();) {
    Known = Digits.size();
    Lowest = INT64_MAX;
    Highest = INT64_MIN;
    SmallVector<std::pair<Value *, Polynomial>> Shapes;
    for (AccessMarker Access : Accesses) {
      std::optional<IterationMarker> Iteration = findIteration(*Access.Call);
      auto *Size = dyn_cast<ConstantInt>(Access.size());
      std::optional<Polynomial> Offset =
          Size && Iteration && enter(*Iteration)
              ? readOffset(Access.pointer(), Base)
              : std::nullopt;
      if (!Offset)
        return std::nullopt;
      int64_t Fixed = (*Offset)[{}];
      Offset->erase(Monomial());
      Lowest = std::min(Lowest, Fixed);
      Highest = std::max(Highest, Fixed + Size->getSExtValue());
      Shapes.emplace_back(Iteration->loop(), Common = *Offset);
    }
    if (Known == Digits.size() && !all_equal(Shapes))
      return std::nullopt;
  }

  Conditions Needed;
  Polynomial Span = constant(Highest - Lowest);
  if (takeDigit(Common, FirstDigit, {}, Span, Needed) && isUniform(Common))
    return Needed;
  return std::nullopt;
}

std::optional<Conditions> races::proveDisjoint(Argument &Base,
                                               ArrayRef<AccessMarker> Accesses,
                                               const DominatorTree &DT) {
  return Prover(DT).run(Base, Accesses);
}

Value *races::createTest(IRBuilderBase &B, const Polynomial &Condition) {
  Value *Sum = B.getInt64(0);
  for (const auto &[Term, Factor] : Condition) {
    Value *Product = B.getInt64(Factor);
    // An int is passed in 64 bits, of which the upper may be anything.
    for (unsigned Number : Term)
      Product = B.CreateMul(
          Product,
          B.CreateSExt(
              B.CreateTrunc(B.GetInsertBlock()->getParent()->getArg(Number),
                            B.getInt32Ty()),
              B.getInt64Ty()));
    Sum = B.CreateAdd(Sum, Product);
  }
  return B.CreateIsNotNeg(Sum);
}

//===- DescribeDirectives.cpp - Flang's texts, as Clang's -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Flang gives libomptarget no name for what it maps implicitly, nor for the
// data of an allocatable, and no place for a launch. Debug information has
// them.
//
//===----------------------------------------------------------------------===//

#include "Calls.h"
#include "Designators.h"
#include "FortranPasses.h"
#include "omptarget-asan/Descriptor.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Frontend/OpenMP/OMPConstants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::fortran;
using MapFlags = omp::OpenMPOffloadMappingFlags;

namespace {

/// ";first;second;line;column;;". Flang's items have the file first, and its
/// directives the word "FIRModule".
struct Text {
  explicit Text(const Value *Pointer) {
    StringRef Whole;
    getConstantStringInfo(Pointer, Whole);
    auto [Rest, ColumnText] = Whole.rtrim(';').rsplit(';');
    auto [Names, LineText] = Rest.rsplit(';');
    std::tie(First, Second) = Names.substr(1).rsplit(';');
    LineText.getAsInteger(10, Line);
    ColumnText.getAsInteger(10, Column);
  }

  StringRef First, Second;
  unsigned Line = 0, Column = 0;
};

/// The arrays with which a call hands its items to libomptarget.
struct ItemArrays {
  Value *Bases = nullptr;
  GlobalVariable *Types = nullptr, *Names = nullptr;
};

struct Item {
  uint64_t Type;
  Value *Base;
  /// Empty if unknown.
  std::string Name;
  std::optional<Designator> Root;

  bool has(MapFlags Flag) const { return Type & uint64_t(Flag); }
  bool isMember() const { return has(MapFlags::OMP_MAP_MEMBER_OF); }
};

} // namespace

static Constant *createText(Module &M, StringRef First, StringRef Second,
                            unsigned Line, unsigned Column) {
  Constant *Bytes = ConstantDataArray::getString(
      M.getContext(),
      formatv(";{0};{1};{2};{3};;", First, Second, Line, Column).str());
  auto *Global = new GlobalVariable(M, Bytes->getType(), /*isConstant=*/true,
                                    GlobalValue::PrivateLinkage, Bytes);
  Global->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  Global->setNoSanitizeMetadata();
  return Global;
}

/// What is stored in \p Aggregate, by the number of the pointer-sized word.
static DenseMap<uint64_t, Value *> wordsOf(Value &Aggregate,
                                           const DataLayout &DL) {
  DenseMap<uint64_t, Value *> Words;
  for (User *U : Aggregate.users())
    for (User *Next : U->users())
      if (auto *Store = dyn_cast<StoreInst>(Next);
          Store && Store->getPointerOperand() == U) {
        int64_t Offset = 0;
        GetPointerBaseWithConstantOffset(U, Offset, DL);
        Words[Offset / DL.getPointerSize()] = Store->getValueOperand();
      }
  return Words;
}

static ItemArrays arraysOf(CallInst &Call) {
  SmallVector<Value *> Operands(Call.args());
  if (Call.getCalledFunction()->getName() == "__tgt_target_kernel")
    append_range(Operands, make_second_range(wordsOf(*Operands.pop_back_val(),
                                                     Call.getDataLayout())));
  ItemArrays Arrays;
  for (Value *Operand : Operands) {
    Value *Array = Operand->stripPointerCasts();
    if (Array->getName().starts_with(".offload_baseptrs"))
      Arrays.Bases = Array;
    else if (Array->getName().starts_with(".offload_maptypes"))
      Arrays.Types = dyn_cast<GlobalVariable>(Array);
    else if (Array->getName().starts_with(".offload_mapnames"))
      Arrays.Names = dyn_cast<GlobalVariable>(Array);
  }
  return Arrays;
}

/// A `nowait` directive runs in a task. Returns the copy of its bases into
/// that.
static MemCpyInst *findCopyToTask(Function &Outlined) {
  for (CallInst *FromProxy : directCallsOf(&Outlined))
    for (User *U : FromProxy->getFunction()->users())
      for (auto *I = dyn_cast<Instruction>(U); I; I = I->getNextNode())
        if (auto *Copy = dyn_cast<MemCpyInst>(I);
            Copy &&
            Copy->getSource()->getName().starts_with(".offload_baseptrs"))
          return Copy;
  return nullptr;
}

/// Flang writes a constant subscript with its kind, as in "a(2_8)".
static std::string withoutKinds(std::string Name) {
  static const Regex Kind("([(,:+*/ -][0-9]+)_[0-9]+");
  while (Kind.match(Name))
    Name = Kind.sub("\\1", Name);
  return Name == "unknown" ? "" : Name;
}

/// Flang maps a descriptor as members of its variable: first the bounds, under
/// the item's name if the source has one, then the pointer, and then the data.
static void nameMember(MutableArrayRef<Item> Items, size_t Index) {
  Item &Member = Items[Index];
  const Item &Parent = Items[(Member.Type >> 48) - 1];
  if (Member.Name.empty() && Member.has(MapFlags::OMP_MAP_PTR_AND_OBJ) &&
      Index >= 2)
    Member.Name = Items[Index - 2].Name;
  if (!Member.Name.empty() || !Member.Root)
    return;
  // The other members have their parent's base.
  if (Member.has(MapFlags::OMP_MAP_PTR_AND_OBJ) && Member.Root->Offset)
    Member.Name = Member.Root->withComponents();
  else if (Parent.Root &&
           Parent.Root->withComponents() == Parent.Root->Variable->getName())
    Member.Name = Parent.Name;
}

static void describeArray(Instruction &Before, const Designators &Variables,
                          const Item &Array, Constant *ItemText) {
  // An optional argument may be absent.
  IRBuilder<> B(&Before);
  B.SetInsertPoint(SplitBlockAndInsertIfThen(
      B.CreateIsNotNull(Array.Root->Address), &Before, /*Unreachable=*/false));
  if (Value *Descriptor =
          Variables.createDescriptor(B, *Array.Root, Array.Base))
    B.CreateCall(Before.getModule()->getOrInsertFunction(
                     abi::fortran_hook::DescribeArray, B.getVoidTy(),
                     B.getPtrTy(), B.getPtrTy()),
                 {ItemText, Descriptor});
}

/// Flang maps a firstprivate scalar `to` if it is too large to pass by value.
static bool isMeantAsPrivate(const Item &Scalar) {
  constexpr MapFlags Implicit = MapFlags::OMP_MAP_TO |
                                MapFlags::OMP_MAP_IMPLICIT |
                                MapFlags::OMP_MAP_TARGET_PARAM;
  const auto *Type =
      Scalar.Root ? dyn_cast<DIBasicType>(Scalar.Root->Variable->getType())
                  : nullptr;
  return Scalar.Type == uint64_t(Implicit) && Type &&
         Type->getSizeInBits() > 64;
}

/// \p Start is where the function that gathers the items hands them over.
static void describeItems(const ItemArrays &Arrays, Instruction &Start) {
  Module &M = *Start.getModule();
  Designators Variables(*Start.getFunction());
  DenseMap<uint64_t, Value *> Bases;
  if (Arrays.Bases)
    Bases = wordsOf(*Arrays.Bases, M.getDataLayout());

  Constant *OldTexts = Arrays.Names->getInitializer();
  SmallVector<Item> Items;
  for (unsigned I = 0; I < OldTexts->getType()->getArrayNumElements(); ++I) {
    Item &New = Items.emplace_back();
    New.Type = cast<ConstantInt>(
                   Arrays.Types->getInitializer()->getAggregateElement(I))
                   ->getZExtValue();
    New.Base = Bases.lookup(I);
    New.Name =
        withoutKinds(Text(OldTexts->getAggregateElement(I)).Second.str());
    New.Root = Variables.find(New.Base);
    if (New.isMember())
      nameMember(Items, I);
    else if (New.Name.empty() && New.Root)
      New.Name = New.Root->Variable->getName();
  }

  SmallVector<uint64_t> Types;
  for (const Item &Each : Items)
    Types.push_back(
        Each.Type |
        (isMeantAsPrivate(Each) ? uint64_t(MapFlags::OMP_MAP_PRIVATE) : 0));
  Arrays.Types->setInitializer(ConstantDataArray::get(M.getContext(), Types));

  SmallVector<Constant *> Texts;
  for (auto [Index, Each] : enumerate(Items)) {
    Text Old(OldTexts->getAggregateElement(Index));
    Texts.push_back(
        createText(M, Each.Name.empty() ? "unknown" : Each.Name, Old.First,
                   Each.Root ? Each.Root->Variable->getLine() : 0, Old.Column));
    bool HasMembers = Index + 1 < Items.size() && Items[Index + 1].isMember();
    if (Each.Root && !Each.isMember() && !HasMembers &&
        !Each.has(MapFlags::OMP_MAP_LITERAL) &&
        hasRunTimeBounds(Each.Root->Variable->getType()))
      describeArray(Start, Variables, Each, Texts.back());
  }
  Arrays.Names->setInitializer(
      ConstantArray::get(cast<ArrayType>(OldTexts->getType()), Texts));
}

/// A launch has no place of its own, and no directive has its file.
static void locate(CallInst &Call, const GlobalVariable *Names) {
  auto *Old = dyn_cast<GlobalVariable>(Call.getArgOperand(0));
  auto *Fields =
      Old ? dyn_cast<ConstantStruct>(Old->getInitializer()) : nullptr;
  if (!Fields)
    return;
  SmallVector<Constant *> Values(map_range(
      Fields->operands(), [](Value *V) { return cast<Constant>(V); }));
  Text Place(Values.back());
  SmallString<128> File;
  if (const DILocation *Line = Call.getDebugLoc()) {
    sys::path::append(File, Line->getDirectory(), Line->getFilename());
    if (!Place.Line)
      std::tie(Place.Line, Place.Column) =
          std::pair(Line->getLine(), Line->getColumn());
  } else if (Names) {
    File = Text(Names->getInitializer()->getAggregateElement(0U)).Second;
  }
  // A kernel's name ends in its line. A `nowait` launch has some earlier one.
  for (const Value *Operand : Call.args()) {
    StringRef Name = Operand->getName().rsplit("_l").second;
    unsigned Line;
    if (Operand->getName().ends_with(".region_id") &&
        !Name.consumeInteger(10, Line) && Line != Place.Line)
      std::tie(Place.Line, Place.Column) = std::pair(Line, 0);
  }
  if (File.empty() || !Place.Line)
    return;
  // Flang makes every path absolute. Stacks leave this much of it out again.
  if (SmallString<128> Here;
      !sys::fs::current_path(Here) && sys::path::parent_path(File) == Here)
    File = sys::path::filename(File).str();

  Module &M = *Call.getModule();
  Values.back() = createText(M, File, Call.getFunction()->getName(), Place.Line,
                             Place.Column);
  Call.setArgOperand(
      0, new GlobalVariable(M, Fields->getType(), /*isConstant=*/true,
                            GlobalValue::PrivateLinkage,
                            ConstantStruct::get(Fields->getType(), Values)));
  // The end of `target data` has the line of its last statement.
  if (const DILocation *Line = Call.getDebugLoc())
    Call.setDebugLoc(DILocation::get(M.getContext(), Place.Line, Place.Column,
                                     Line->getScope(), Line->getInlinedAt()));
}

/// Reports take types from debug information, which would lose each variable
/// that the optimizer dissolves.
static void retainVariables(Function &F) {
  DISubprogram *Scope = F.getSubprogram();
  if (!Scope)
    return;
  SetVector<Metadata *> Kept;
  Kept.insert(Scope->getRetainedNodes().begin(),
              Scope->getRetainedNodes().end());
  for (Instruction &I : instructions(F))
    for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
      if (Record.getVariable()->getScope()->getSubprogram() == Scope)
        Kept.insert(Record.getVariable());
  Scope->replaceRetainedNodes(MDTuple::get(F.getContext(), Kept.getArrayRef()));
}

PreservedAnalyses DescribeDirectivesPass::run(Module &M,
                                              ModuleAnalysisManager &) {
  for (Function &F : M)
    retainVariables(F);

  SmallVector<CallInst *> Calls;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&I);
          Call &&
          Call->getCalledOperand()->getName().starts_with("__tgt_target_"))
        Calls.push_back(Call);

  // Both ends of `target data` share their arrays.
  SmallPtrSet<GlobalVariable *, 16> Described;
  for (CallInst *Call : Calls) {
    ItemArrays Arrays = arraysOf(*Call);
    if (Arrays.Names && Arrays.Types && Described.insert(Arrays.Names).second) {
      Instruction *Start = Call;
      if (MemCpyInst *Copy =
              Arrays.Bases ? nullptr : findCopyToTask(*Call->getFunction())) {
        // Its caller has no debug information, in which to find the items.
        Call->getFunction()->addFnAttr(Attribute::NoInline);
        Start = Copy;
        Arrays.Bases = Copy->getSource();
      }
      describeItems(Arrays, *Start);
    }
    locate(*Call, Arrays.Names);
  }
  return Calls.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}

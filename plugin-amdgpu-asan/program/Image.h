//===- Image.h - A code object on a device ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PROGRAM_IMAGE_H
#define OMPTARGET_ASAN_PROGRAM_IMAGE_H

#include "Device.h"
#include "KernelField.h"
#include "omptarget-asan/Image.h"
#include "omptarget-asan/Shadow.h"
#include "omptarget-asan/Window.h"
#include "program/Event.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Object/ObjectFile.h"

namespace omptarget_asan {

/// What the compiler recorded of a variable.
struct VariableInfo {
  abi::Storage Kind;
  llvm::StringRef Name;
  SourceLocation Declaration;
};

class Image {
public:
  struct Segment {
    Range Addresses;
    bool IsCode;
  };

  struct Kernel {
    abi::KernelInfo Info;
    /// The device address of Info.LDS.
    uint64_t LDSLayout;
  };

  struct Window {
    abi::IndexType Type;
    llvm::SmallVector<abi::WindowTerm, 3> Terms;
    bool IsNarrow = false;
  };

  /// Each is a set of abi::data::Effects.
  struct Effects {
    llvm::ArrayRef<uint8_t> OnArguments;
    uint8_t OnGlobals, OnAnything;
  };

  /// Gives the device address of the exported variable with this name and size.
  using FindGlobalFn =
      llvm::function_ref<llvm::Expected<uint64_t>(llvm::StringRef, uint64_t)>;

  /// Whether the file \p Bytes is a code object with checks.
  static bool hasChecks(llvm::StringRef Bytes);
  static bool hasDataChecks(llvm::StringRef Bytes);

  /// Fails if its checks were made for another version of the ABI.
  static llvm::Expected<std::unique_ptr<Image>> create(llvm::StringRef Bytes,
                                                       FindGlobalFn FindGlobal);

  bool isChecked() const { return Info.has_value(); }
  /// That of the ABI, if it is checked.
  uint32_t version() const { return Info ? Info->Version : 0; }
  bool needsWideShadow() const {
    return isChecked() && version() < abi::shadow::NarrowNodesVersion;
  }
  bool prints() const { return Prints; }
  bool uses(abi::ImageInfo::Feature F) const {
    return Info && Info->Features & F;
  }

  const llvm::object::ObjectFile &file() const { return *File.getBinary(); }
  /// Where the program or library that brought it has its bytes.
  uint64_t hostAddress() const { return HostAddress; }
  llvm::ArrayRef<Segment> segments() const { return Segments; }
  bool contains(uint64_t Address) const;
  uint64_t fileAddressOf(uint64_t Address) const { return Address - LoadDelta; }

  std::optional<Kernel> findKernel(llvm::StringRef Name) const;
  /// None unless the image has data checks.
  std::optional<Effects> effectsOf(llvm::StringRef Kernel) const;
  /// The bytes from an exported variable on, or none if there is no such.
  llvm::StringRef tableNamed(const llvm::Twine &Name) const {
    return contentsAt(Symbols.lookup(Name.str()));
  }
  llvm::ArrayRef<Window> windowsOf(llvm::StringRef Kernel) const;
  llvm::ArrayRef<KernelField> fieldsOf(llvm::StringRef Kernel) const;
  /// \p Address may be anything: it comes from a kernel that has a bug.
  std::optional<VariableInfo> variableAt(uint64_t Address) const;
  /// The padded globals, in the order of their addresses.
  llvm::Expected<std::vector<abi::ImageInfo::Global>>
  readGlobals(Device &D) const;

private:
  bool isCode(uint64_t Address) const;
  /// The file's bytes from device address \p Address to the end of its segment.
  llvm::StringRef contentsAt(uint64_t Address) const;
  template <typename T> std::optional<T> objectAt(uint64_t Address) const;
  llvm::Error readSegments();
  /// These return false if the file does not hold what they expect.
  template <typename T> bool readNext(uint64_t &Address, T &Object) const;
  bool readWindows(uint64_t Address, std::vector<Window> &Table) const;
  bool readFields(uint64_t Address, std::vector<KernelField> &Table) const;

  llvm::object::OwningBinary<llvm::object::ObjectFile> File;
  uint64_t HostAddress = 0;
  uint64_t LoadDelta = 0;
  llvm::SmallVector<Segment, 4> Segments;
  /// For each segment, those of its bytes that the file holds.
  llvm::SmallVector<llvm::StringRef, 4> Contents;
  /// The device addresses of the exported variables.
  llvm::StringMap<uint64_t> Symbols;
  /// By the kernel's name.
  llvm::StringMap<std::vector<Window>> Windows;
  llvm::StringMap<std::vector<KernelField>> Fields;
  std::optional<abi::ImageInfo> Info;
  bool Prints = false;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PROGRAM_IMAGE_H

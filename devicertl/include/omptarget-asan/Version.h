//===- Version.h - The host/device ABI's version ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The headers of this folder are the whole contract between the compiler
// passes, the hook bitcode and the plugin. They compile for both sides, so they
// hold device addresses as integers and use no library.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_ABI_VERSION_H
#define OMPTARGET_ASAN_ABI_VERSION_H

#include <stdint.h>

namespace omptarget_asan::abi {

/// Raise it with any change to a layout in this folder.
constexpr uint32_t Version = 7;
/// Programs that were linked for this one and those since still run. Version 1
/// reads no hints, version 2 reads Extents instead of windows and fields,
/// version 3 reads no Extensions, version 4 no narrow nodes of the shadow,
/// version 5 no guesses at fields, and version 6 looks for hints elsewhere.
constexpr uint32_t OldestVersion = 1;

/// The ImageInfo of a checked image. The plugin refuses unknown versions.
constexpr char ImageInfoName[] = "__omptarget_asan_image";

/// Only our libomptarget exports this, and checked host code refers to it, so
/// a program cannot start on the stock library and check nothing.
constexpr char RuntimeWitnessName[] =
    "__omptarget_asan_requires_its_libomptarget";

} // namespace omptarget_asan::abi

#endif // OMPTARGET_ASAN_ABI_VERSION_H

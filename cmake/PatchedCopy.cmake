# Makes `destination` a copy of the FOLDERS of `source` with PATCHES applied.
# Files that come out as before are not touched, and so not rebuilt.
function(make_patched_copy source destination)
  cmake_parse_arguments(ARG "" "" "FOLDERS;PATCHES" ${ARGN})
  find_program(PATCH_PROGRAM patch REQUIRED)

  set(staging "${destination}.staging")
  file(REMOVE_RECURSE "${staging}")
  list(TRANSFORM ARG_FOLDERS PREPEND "${source}/")
  file(COPY ${ARG_FOLDERS} DESTINATION "${staging}" NO_SOURCE_PERMISSIONS)
  foreach(patch IN LISTS ARG_PATCHES)
    cmake_path(ABSOLUTE_PATH patch)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${patch}")
    execute_process(
      COMMAND "${PATCH_PROGRAM}" -p2 --batch --forward --fuzz=0 --no-backup-if-mismatch -i "${patch}"
      WORKING_DIRECTORY "${staging}"
      RESULT_VARIABLE failed OUTPUT_VARIABLE log ERROR_VARIABLE log)
    if(failed)
      message(FATAL_ERROR "${patch} does not apply to ${source}. "
                          "Is that LLVM ${LLVM_VERSION_MAJOR}.1?\n${log}")
    endif()
  endforeach()

  file(GLOB_RECURSE files RELATIVE "${staging}" "${staging}/*")
  foreach(file IN LISTS files)
    cmake_path(GET file PARENT_PATH folder)
    file(MAKE_DIRECTORY "${destination}/${folder}")
    file(COPY_FILE "${staging}/${file}" "${destination}/${file}" ONLY_IF_DIFFERENT)
  endforeach()
  file(REMOVE_RECURSE "${staging}")
endfunction()

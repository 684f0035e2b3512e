# Makes `destination` a copy of the named folders of `source` with `patch`
# applied. Files that come out as before are not touched, and so not rebuilt.
function(make_patched_copy source destination patch)
  find_program(PATCH_PROGRAM patch REQUIRED)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${patch}")

  set(staging "${destination}.staging")
  file(REMOVE_RECURSE "${staging}")
  list(TRANSFORM ARGN PREPEND "${source}/")
  file(COPY ${ARGN} DESTINATION "${staging}" NO_SOURCE_PERMISSIONS)
  execute_process(
    COMMAND "${PATCH_PROGRAM}" -p2 --batch --forward --fuzz=0 --no-backup-if-mismatch -i "${patch}"
    WORKING_DIRECTORY "${staging}"
    RESULT_VARIABLE failed OUTPUT_VARIABLE log ERROR_VARIABLE log)
  if(failed)
    message(FATAL_ERROR "${patch} does not apply to ${source}. "
                        "Is that LLVM 19.1?\n${log}")
  endif()

  file(GLOB_RECURSE files RELATIVE "${staging}" "${staging}/*")
  foreach(file IN LISTS files)
    cmake_path(GET file PARENT_PATH folder)
    file(MAKE_DIRECTORY "${destination}/${folder}")
    file(COPY_FILE "${staging}/${file}" "${destination}/${file}" ONLY_IF_DIFFERENT)
  endforeach()
  file(REMOVE_RECURSE "${staging}")
endfunction()

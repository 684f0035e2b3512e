# Writes to OUTPUT a source file that has the symbols of LIBRARY, and none of its code.

execute_process(COMMAND "${NM}" --dynamic --portability "${LIBRARY}"
  OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\n" ";" symbols "${listing}")
set(text "")
foreach(symbol IN LISTS symbols)
  if(NOT symbol MATCHES "^([^@ ]+)[^ ]* ([^A]) [0-9a-f]+ ([0-9a-f]+)")
    continue()
  endif()
  set(name ${CMAKE_MATCH_1})
  set(size 0x${CMAKE_MATCH_3})
  if(CMAKE_MATCH_2 STREQUAL "T")
    string(APPEND text ".text; .globl ${name}; .type ${name}, @function; ${name}: ret\n")
  elseif(CMAKE_MATCH_2 STREQUAL "R")
    string(APPEND text ".section .rodata; .globl ${name}; .type ${name}, @object\n"
      "${name}: .zero ${size}; .size ${name}, ${size}\n")
  elseif(CMAKE_MATCH_2 MATCHES "[vw]")
    # A program exports what it defines only if a library asks for that.
    string(APPEND text ".data; .weak ${name}; .quad ${name}\n")
  endif()
endforeach()
file(WRITE "${OUTPUT}" "asm(R\"(\n${text})\");\n")

# Sorts the files that a model links, for link_node_code.cmake. CMake cannot list them, with all that LIBRARIES link in
# turn, so they are read from LINK_MAP, the map of an empty program that links them.
#
#   arithmetic_libraries  the C library's and the compiler's, every function of which is pure
#   system_libraries      their others, and those that anyorder itself calls
#   static_libraries      the user's archives
#   shared_libraries      the user's shared libraries
#   fixed_libraries       what cannot be given guards: loose objects, and archives that are linked whole or made for -flto

set(arithmetic "^lib(m|m-[0-9.]+|mvec|gcc|gcc_s|gcc_eh|atomic|quadmath|unwind|clang_rt\\.builtins.*)\\.(a|so)")
set(system "^(lib(c|c_nonshared|pthread|dl|rt|util|resolv|anl|stdc\\+\\+.*|supc\\+\\+|c\\+\\+.*|jansson|z|cmocka)\\.(a|so)|ld-linux)")
set(tooling "^(lib(clang_rt\\..*|[a-z]+san.*|gcov|anyorder.*)\\.|(clang_rt\\.)?[Sgr]?crt.*\\.o$|anyorder-empty\\.)")

file(STRINGS "${LINK_MAP}" loaded REGEX "^LOAD .*\\.(a|o|so|so\\.[0-9.]+)$" ENCODING UTF-8)
if(NOT loaded)
    refuse("${LINK_MAP} is not a map by GNU ld, so what node code links cannot be checked. Do not set --ld-path.")
endif()
list(TRANSFORM loaded REPLACE "^LOAD " "")
list(REMOVE_DUPLICATES loaded)
if(loaded MATCHES "libanyorder_database")
    string(APPEND system "|^libsqlite3\\.")
endif()

# The empty program takes a member only from an archive that is linked whole.
file(STRINGS "${LINK_MAP}" taken REGEX "^[^ ].*\\.a\\(" ENCODING UTF-8)

function(kind_of_users_library kind file)
    get_filename_component(name "${file}" NAME)
    string(FIND ";${taken}" "${name}(" taken_at)
    execute_process(COMMAND "${OBJDUMP}" --section-headers "${file}" OUTPUT_VARIABLE sections RESULT_VARIABLE status ERROR_QUIET)
    list_symbols(listing "${file}" --defined-only --extern-only)
    if(listing MATCHES "\nmalloc ")
        # An allocator serves the whole program, as the C library's does.
        set(${kind} system PARENT_SCOPE)
    elseif(name MATCHES "\\.so(\\.[0-9.]+)?$")
        set(${kind} shared PARENT_SCOPE)
    elseif(name MATCHES "\\.o$" OR taken_at GREATER_EQUAL 0 OR status OR sections MATCHES " \\.gnu\\.lto_|format plugin")
        set(${kind} fixed PARENT_SCOPE)
    else()
        set(${kind} static PARENT_SCOPE)
    endif()
endfunction()

foreach(kind arithmetic system static shared fixed)
    set(${kind}_libraries "")
endforeach()
foreach(file IN LISTS loaded)
    # The path is not tidied, since its ".." may follow a symbolic link.
    cmake_path(ABSOLUTE_PATH file BASE_DIRECTORY "${LINK_FOLDER}")
    get_filename_component(name "${file}" NAME)
    if(name MATCHES "${tooling}" AND NOT name MATCHES "${arithmetic}" OR NOT EXISTS "${file}")
        continue()
    endif()
    # Some are scripts, which only name other files: not an ELF file, an archive or a thin archive.
    file(READ "${file}" magic LIMIT 4 HEX)
    if(NOT magic MATCHES "^(7f454c46|213c6172|213c7468)$")
        continue()
    elseif(name MATCHES "${arithmetic}")
        list(APPEND arithmetic_libraries "${file}")
    elseif(name MATCHES "${system}")
        list(APPEND system_libraries "${file}")
    else()
        kind_of_users_library(kind "${file}")
        list(APPEND ${kind}_libraries "${file}")
    endif()
endforeach()

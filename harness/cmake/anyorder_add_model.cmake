# anyorder_add_model(NAME SOURCES file... [LIBRARIES target...] [INCLUDE_DIRECTORIES dir...] [DEFINITIONS define...]
#                    [REGRESSIONS dir])
#
# Builds the model's tool NAME and, with clang, NAME-sanitized, NAME-libfuzzer and NAME-afl beside it. Each `.order`
# file in REGRESSIONS (by default corpus/NAME/regressions in the project) becomes a CTest test.
include_guard(GLOBAL)
include(CheckCSourceCompiles)

function(_anyorder_find_engines)
    if(DEFINED ANYORDER_HAS_LIBFUZZER)
        return()
    endif()
    set(CMAKE_REQUIRED_QUIET ON)
    set(CMAKE_REQUIRED_FLAGS -fsanitize=fuzzer,address,undefined)
    check_c_source_compiles("int LLVMFuzzerTestOneInput(const char *b, unsigned long n) { return 0; }" ANYORDER_HAS_LIBFUZZER)
    find_file(ANYORDER_AFL_RUNTIME afl-compiler-rt.o HINTS ENV AFL_PATH PATHS /usr/lib/afl /usr/local/lib/afl)
    find_file(ANYORDER_AFL_DRIVER libAFLDriver.a HINTS ENV AFL_PATH PATHS /usr/lib/afl /usr/local/lib/afl)
    if(NOT ANYORDER_HAS_LIBFUZZER)
        message(STATUS "anyorder: models get the random engine only, and no sanitizers; the rest needs clang and its runtime")
    elseif(NOT ANYORDER_AFL_RUNTIME OR NOT ANYORDER_AFL_DRIVER)
        message(STATUS "anyorder: AFL++ was not found, so models get the libfuzzer and random engines")
    endif()
endfunction()

# Compiles the model's sources one way, as the object library `objects`. It reads the caller's MODEL_ variables.
function(_anyorder_compile objects)
    add_library(${objects} OBJECT ${MODEL_SOURCES})
    target_link_libraries(${objects} PUBLIC anyorder::anyorder ${MODEL_LIBRARIES})
    target_include_directories(${objects} PRIVATE ${MODEL_INCLUDE_DIRECTORIES})
    target_compile_definitions(${objects} PRIVATE ${MODEL_DEFINITIONS})
    # A model's assert() is one of its checks, in every type of build.
    target_compile_options(${objects} PRIVATE -g -UNDEBUG "$<$<CONFIG:>:-O2>" ${ARGN})
endfunction()

function(_anyorder_link program objects entry)
    add_executable(${program})
    target_link_libraries(${program} PRIVATE ${objects} ${entry})
    target_link_options(${program} PRIVATE ${ARGN})
endfunction()

function(_anyorder_add_engines name)
    set(sanitize -fsanitize=address,undefined -fno-sanitize-recover=all)
    set(checked ${sanitize} -O1 -fno-omit-frame-pointer -fno-optimize-sibling-calls)
    # Comparisons are not traced: inputs hold no values for them to find, and tracing costs most of the speed.
    _anyorder_compile(${name}-counted ${checked} -fsanitize-coverage=inline-8bit-counters,pc-table)
    _anyorder_link(${name}-sanitized ${name}-counted anyorder::main ${sanitize})
    _anyorder_link(${name}-libfuzzer ${name}-counted anyorder::libfuzzer ${sanitize} -fsanitize=fuzzer)
    add_dependencies(${name} ${name}-sanitized ${name}-libfuzzer)
    if(NOT ANYORDER_AFL_RUNTIME OR NOT ANYORDER_AFL_DRIVER)
        return()
    endif()
    # The driver's reference to the entry point is weak, and would not bring it in from an archive.
    _anyorder_compile(${name}-guarded ${checked} -fsanitize-coverage=trace-pc-guard)
    _anyorder_link(${name}-afl ${name}-guarded "${ANYORDER_AFL_DRIVER};anyorder::afl" ${sanitize}
        -Wl,-u,LLVMFuzzerTestOneInput "${ANYORDER_AFL_RUNTIME}")
    add_custom_command(TARGET ${name}-afl POST_BUILD VERBATIM COMMAND "${CMAKE_COMMAND}" -E copy_if_different
        "$<TARGET_FILE:anyorder::afl_mutator>" "$<TARGET_FILE_DIR:${name}-afl>")
    set_property(TARGET ${name}-afl APPEND PROPERTY LINK_DEPENDS "$<TARGET_FILE:anyorder::afl_mutator>")
    add_dependencies(${name}-afl anyorder::afl_mutator)
    add_dependencies(${name} ${name}-afl)
endfunction()

function(_anyorder_add_regressions name folder)
    file(GLOB_RECURSE seeds CONFIGURE_DEPENDS RELATIVE "${folder}" "${folder}/*.order")
    foreach(seed IN LISTS seeds)
        string(REGEX REPLACE "\\.order$" "" test "${name}/${seed}")
        add_test(NAME "${test}" COMMAND ${name} replay "${folder}/${seed}")
        set_tests_properties("${test}" PROPERTIES LABELS regression)
    endforeach()
endfunction()

function(anyorder_add_model name)
    cmake_parse_arguments(PARSE_ARGV 1 MODEL "" REGRESSIONS "SOURCES;LIBRARIES;INCLUDE_DIRECTORIES;DEFINITIONS")
    if(MODEL_UNPARSED_ARGUMENTS OR NOT MODEL_SOURCES)
        message(FATAL_ERROR "anyorder_add_model(${name} ${MODEL_UNPARSED_ARGUMENTS} ...): expected "
            "anyorder_add_model(NAME SOURCES file...), then LIBRARIES, INCLUDE_DIRECTORIES, DEFINITIONS or REGRESSIONS")
    endif()
    _anyorder_find_engines()
    _anyorder_compile(${name}-optimized)
    _anyorder_link(${name} ${name}-optimized anyorder::main)
    if(ANYORDER_HAS_LIBFUZZER)
        _anyorder_add_engines(${name})
    endif()
    if(NOT MODEL_REGRESSIONS)
        set(MODEL_REGRESSIONS "${PROJECT_SOURCE_DIR}/corpus/${name}/regressions")
    endif()
    get_filename_component(MODEL_REGRESSIONS "${MODEL_REGRESSIONS}" ABSOLUTE)
    _anyorder_add_regressions(${name} "${MODEL_REGRESSIONS}")
endfunction()

# anyorder_add_model(NAME SOURCES file... [NODE_SOURCES file... [WRAP function...] [EXPOSE name...]
#                    [PURE_FUNCTIONS function...]] [LIBRARIES target...] [INCLUDE_DIRECTORIES dir...]
#                    [DEFINITIONS define...] [TOLERATE property...] [REGRESSIONS dir])
#
# Builds the model's tool NAME and, with clang, NAME-sanitized, NAME-libfuzzer, NAME-afl and NAME-coverage beside it.
# Scripted tests link NAME::model. Each `.order` file in REGRESSIONS (by default corpus/NAME/regressions in the project)
# becomes a CTest test.
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/find_engines.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/node_code.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/undefined_behaviour.cmake")

# These functions read the caller's MODEL_ variables.
function(_anyorder_compile_objects objects sources)
    add_library(${objects} OBJECT EXCLUDE_FROM_ALL ${sources})
    target_link_libraries(${objects} PUBLIC anyorder::anyorder ${MODEL_LIBRARIES})
    target_include_directories(${objects} PUBLIC ${MODEL_INCLUDE_DIRECTORIES})
    target_compile_definitions(${objects} PUBLIC ${MODEL_DEFINITIONS})
    # A model's assert() is one of its checks, in every type of build.
    target_compile_options(${objects} PRIVATE -g -UNDEBUG "$<$<CONFIG:>:-O2>" ${MODEL_DEFINED_BEHAVIOUR} ${ARGN})
    if(MODEL_IS_CXX)
        # The API's macros are initializer lists, which C++ is stricter about than C.
        set(lenient -Wno-missing-field-initializers -Wno-narrowing "$<$<CXX_COMPILER_ID:Clang>:-Wno-c99-designator>")
        target_compile_options(${objects} PUBLIC "$<$<COMPILE_LANGUAGE:CXX>:${lenient}>")
    endif()
endfunction()

# Compiles the model one way, as the interface library NAME-`way`.
function(_anyorder_compile name way)
    set(variant ${name}-${way})
    _anyorder_compile_objects(${variant}-objects "${MODEL_SOURCES}" ${ARGN})
    add_library(${variant} INTERFACE)
    target_sources(${variant} INTERFACE "$<TARGET_OBJECTS:${variant}-objects>")
    if(MODEL_NODE_SOURCES)
        _anyorder_add_node_code(${name} ${variant} ${ARGN})
    endif()
    target_link_libraries(${variant} INTERFACE ${variant}-objects)
endfunction()

function(_anyorder_link program variant entry)
    add_executable(${program})
    target_link_libraries(${program} PRIVATE ${variant} ${entry})
    target_link_options(${program} PRIVATE ${ARGN})
    if(MODEL_IS_CXX)
        set_target_properties(${program} PROPERTIES LINKER_LANGUAGE CXX)
    endif()
endfunction()

function(_anyorder_add_engines name)
    set(sanitize -fsanitize=address,undefined -fno-sanitize-recover=all)
    set(checked ${sanitize} ${MODEL_UNCHECKED} -O1 -fno-omit-frame-pointer -fno-optimize-sibling-calls)
    # Comparisons are not traced: inputs hold no values for them to find, and tracing costs most of the speed.
    _anyorder_compile(${name} counted ${checked} -fsanitize-coverage=inline-8bit-counters,pc-table)
    _anyorder_link(${name}-sanitized ${name}-counted anyorder::main ${sanitize})
    _anyorder_link(${name}-libfuzzer ${name}-counted anyorder::libfuzzer ${sanitize} -fsanitize=fuzzer)
    _anyorder_compile(${name} profiled -O0 -fprofile-instr-generate -fcoverage-mapping)
    _anyorder_link(${name}-coverage ${name}-profiled anyorder::main -fprofile-instr-generate)
    add_dependencies(${name} ${name}-sanitized ${name}-libfuzzer ${name}-coverage)
    if(NOT ANYORDER_AFL_RUNTIME OR NOT ANYORDER_AFL_DRIVER)
        return()
    endif()
    # The driver's reference to the entry point is weak, and would not bring it in from an archive.
    _anyorder_compile(${name} guarded ${checked} -fsanitize-coverage=trace-pc-guard)
    _anyorder_link(${name}-afl ${name}-guarded "${ANYORDER_AFL_DRIVER};anyorder::afl" ${sanitize}
        -Wl,-u,LLVMFuzzerTestOneInput "${ANYORDER_AFL_RUNTIME}")
    add_custom_command(TARGET ${name}-afl POST_BUILD VERBATIM COMMAND "${CMAKE_COMMAND}" -E copy_if_different
        "$<TARGET_FILE:anyorder::afl_mutator>" "$<TARGET_FILE_DIR:${name}-afl>")
    set_property(TARGET ${name}-afl APPEND PROPERTY LINK_DEPENDS "$<TARGET_FILE:anyorder::afl_mutator>")
    add_dependencies(${name}-afl anyorder::afl_mutator)
    add_dependencies(${name} ${name}-afl)
endfunction()

# The tool uses whatever lies beside it, so a program that is no longer built would go on testing the old code.
function(_anyorder_remove_old_programs name)
    foreach(suffix sanitized libfuzzer afl coverage)
        if(NOT TARGET ${name}-${suffix})
            add_custom_command(TARGET ${name} POST_BUILD VERBATIM COMMAND "${CMAKE_COMMAND}" -E
                "$<IF:$<TARGET_EXISTS:${name}-${suffix}>,true,rm>" -f "$<TARGET_FILE:${name}>-${suffix}")
        endif()
    endforeach()
endfunction()

function(_anyorder_add_regressions name folder)
    string(REGEX REPLACE "[[*?]" "[\\0]" pattern "${folder}")
    file(GLOB_RECURSE seeds CONFIGURE_DEPENDS RELATIVE "${folder}" "${pattern}/*.order")
    foreach(seed IN LISTS seeds)
        string(REGEX REPLACE "\\.order$" "" test "${name}/${seed}")
        add_test(NAME "${test}" COMMAND ${name} replay "${folder}/${seed}")
        set_tests_properties("${test}" PROPERTIES LABELS regression)
    endforeach()
endfunction()

function(anyorder_add_model name)
    cmake_parse_arguments(PARSE_ARGV 1 MODEL "" REGRESSIONS
        "SOURCES;NODE_SOURCES;WRAP;EXPOSE;PURE_FUNCTIONS;LIBRARIES;INCLUDE_DIRECTORIES;DEFINITIONS;TOLERATE")
    if(MODEL_UNPARSED_ARGUMENTS OR NOT MODEL_SOURCES OR (NOT MODEL_NODE_SOURCES AND (MODEL_WRAP OR MODEL_EXPOSE OR MODEL_PURE_FUNCTIONS)))
        message(FATAL_ERROR "anyorder_add_model(${name} ${MODEL_UNPARSED_ARGUMENTS} ...): expected anyorder_add_model(NAME "
            "SOURCES file...), then NODE_SOURCES with WRAP, EXPOSE and PURE_FUNCTIONS, LIBRARIES, INCLUDE_DIRECTORIES, "
            "DEFINITIONS, TOLERATE or REGRESSIONS")
    endif()
    foreach(function IN LISTS MODEL_PURE_FUNCTIONS)
        if(NOT function MATCHES "^[A-Za-z_][A-Za-z0-9_.$*]*$")
            message(FATAL_ERROR "anyorder_add_model(${name}): PURE_FUNCTIONS takes linker names, which may have a * after "
                "their start, not \"${function}\".")
        endif()
    endforeach()
    set(MODEL_IS_CXX OFF)
    if("${MODEL_SOURCES};${MODEL_NODE_SOURCES};" MATCHES "\\.(cpp|cc|cxx|c\\+\\+|C|CPP);")
        set(MODEL_IS_CXX ON)
    endif()
    if(MODEL_IS_CXX AND NOT CMAKE_CXX_COMPILER_LOADED)
        message(FATAL_ERROR "anyorder_add_model(${name}): it has C++ sources, which CMake would leave out. Add CXX to project().")
    endif()
    _anyorder_choose_tolerance(${name})
    _anyorder_find_engines()
    _anyorder_compile(${name} optimized)
    add_library(${name}::model ALIAS ${name}-optimized)
    _anyorder_link(${name} ${name}-optimized anyorder::main)
    if(DEFINED ENV{LIB_FUZZING_ENGINE})
        # OSS-Fuzz and ClusterFuzzLite choose the engine and the sanitizer themselves, through the flags.
        separate_arguments(engine UNIX_COMMAND "$ENV{LIB_FUZZING_ENGINE}")
        add_executable(${name}-fuzzer)
        target_link_libraries(${name}-fuzzer PRIVATE ${name}-optimized -Wl,-u,LLVMFuzzerTestOneInput anyorder::libfuzzer ${engine})
        set_target_properties(${name}-fuzzer PROPERTIES LINKER_LANGUAGE CXX)
    elseif(MODEL_IS_CXX AND ANYORDER_HAS_LIBFUZZER AND NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
        message(NOTICE "anyorder: ${name} gets the random engine only; for the rest, its C++ compiler must be clang++ too")
    elseif(ANYORDER_HAS_LIBFUZZER)
        _anyorder_add_engines(${name})
    endif()
    _anyorder_remove_old_programs(${name})
    set(seeds "${PROJECT_SOURCE_DIR}/corpus/${name}/regressions")
    if(MODEL_REGRESSIONS)
        get_filename_component(seeds "${MODEL_REGRESSIONS}" ABSOLUTE)
    endif()
    if(MODEL_REGRESSIONS AND NOT IS_DIRECTORY "${seeds}")
        message(NOTICE "anyorder: there is no folder ${seeds}, so ${name} has no regression tests")
    endif()
    _anyorder_add_regressions(${name} "${seeds}")
endfunction()

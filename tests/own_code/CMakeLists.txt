# Users' own code: isolation, wrapping, blocking, the database node, C++, and the ways to get the package.
anyorder_add_model(legacy SOURCES legacy_model.c NODE_SOURCES legacy.c legacy_heap.c
    WRAP fee net_send fopen EXPOSE counter DEFINITIONS _DEFAULT_SOURCE)

include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER)
    enable_language(CXX)
    set(CMAKE_CXX_STANDARD 20)
    anyorder_add_model(wallet SOURCES wallet_model.cpp NODE_SOURCES wallet.cpp)
    add_shell_test(own_code/cxx cxx.sh)
endif()

function(add_script_test name)
    add_executable(${name}_test ${name}_test.c)
    target_link_libraries(${name}_test PRIVATE ${ARGN} PkgConfig::CMOCKA)
    set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
    if(ANYORDER_HAS_LIBFUZZER)
        target_compile_options(${name}_test PRIVATE -fsanitize=address,undefined -fno-sanitize-recover=all)
        target_link_options(${name}_test PRIVATE -fsanitize=address,undefined)
    endif()
    add_test(NAME own_code/${name} COMMAND ${name}_test)
endfunction()

add_script_test(isolation legacy::model)
add_script_test(blocking anyorder::anyorder)
if(TARGET anyorder::database)
    add_script_test(database anyorder::database)
    set_tests_properties(own_code/database PROPERTIES ENVIRONMENT TZ=XYZ-9)
endif()

add_subdirectory(cases)

foreach(name legacy calls undefined environment toolchains tutorial fetch_content package build_mistakes)
    add_shell_test(own_code/${name} ${name}.sh)
endforeach()

# Each folder here with a CMakeLists.txt is a group of tests.
find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# Runs a bash script in an empty folder, with tests/support/lib.sh to assert with. $ROOT is the checkout, $BUILD the
# build tree, $BIN its programs, and $COMPILER its C compiler.
function(add_shell_test name script)
    add_test(NAME ${name} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600
        ENVIRONMENT "ROOT=${PROJECT_SOURCE_DIR};BUILD=${PROJECT_BINARY_DIR};BIN=${PROJECT_BINARY_DIR}/bin;COMPILER=${CMAKE_C_COMPILER}")
endfunction()

add_shell_test(layout layout.sh)

file(GLOB groups CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(group IN LISTS groups)
    get_filename_component(folder "${group}" DIRECTORY)
    add_subdirectory("${folder}")
endforeach()

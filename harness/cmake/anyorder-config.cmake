# What find_package(anyorder) reads.
if(NOT CMAKE_C_COMPILER_LOADED)
    enable_language(C)
endif()
include("${CMAKE_CURRENT_LIST_DIR}/anyorder-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/anyorder_add_model.cmake")

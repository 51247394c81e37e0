# Stored inputs mean what they meant to the first release. Nothing in the folder `frozen` is ever edited.
add_executable(recorder recorder.c)
target_link_libraries(recorder PRIVATE anyorder_parts anyorder_internal jansson z resolv)

file(GLOB records RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/frozen" frozen/*)
foreach(record IN LISTS records)
    get_filename_component(model "${record}" NAME_WE)
    # Another release of libraft makes other runs.
    if(NOT model STREQUAL raft OR LIBRAFT_VERSION VERSION_EQUAL 0.15.0)
        add_shell_test(record/${model} compare.sh ${model})
    endif()
endforeach()

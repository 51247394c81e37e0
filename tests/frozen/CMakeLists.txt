# What was released must keep working. Nothing in this folder is ever edited but this file and promises.sh.
if(NOT TARGET anyorder::database)
    return()
endif()
anyorder_add_model(whole-api SOURCES whole_api.c NODE_SOURCES node_code.c WRAP step EXPOSE visits
    LIBRARIES anyorder::database INCLUDE_DIRECTORIES . DEFINITIONS FROZEN REGRESSIONS orders)
add_executable(whole-script whole_script.c)
target_link_libraries(whole-script PRIVATE whole-api::model)
add_test(NAME whole-api/script COMMAND whole-script)
add_shell_test(whole-api/promises promises.sh)

# The tool as users run it, on the shipped models and on some that exist to go wrong.
anyorder_add_model(specimen SOURCES specimen.c)
anyorder_add_model(bank SOURCES bank.c)
anyorder_add_model(racers SOURCES racers.c)

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.sh)
list(REMOVE_ITEM scripts planted_bugs.sh)
foreach(script IN LISTS scripts)
    string(REPLACE ".sh" "" name "${script}")
    add_shell_test(cli/${name} ${script})
endforeach()
foreach(engine random libfuzzer afl)
    add_shell_test(cli/planted_bugs_${engine} planted_bugs.sh ${engine})
endforeach()

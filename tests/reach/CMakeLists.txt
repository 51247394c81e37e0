# Properties of drawn worlds: what a contract allows is reached, and nothing else is done.
anyorder_add_model(drawn-world SOURCES model.c drawn_world.c)
add_shell_test(reach/one_fault reach.sh 1 1 40)
add_shell_test(reach/two_faults reach.sh 2 1001 12)

add_shell_test(reach/wider_world reach.sh 1 5000 20)
add_shell_test(reach/redeliver reach.sh 1 5100 20 redeliver)
add_shell_test(reach/move reach.sh 1 5200 20 move)
add_shell_test(reach/clock reach.sh 1 5300 100 clock)
add_shell_test(reach/drift reach.sh 1 5400 200 drift)

add_executable(drawn_contract_test contract_test.c drawn_world.c)
target_link_libraries(drawn_contract_test PRIVATE tested_core)
set_target_properties(drawn_contract_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_test(NAME reach/contract COMMAND drawn_contract_test)

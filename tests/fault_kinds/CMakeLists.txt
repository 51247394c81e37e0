# Kinds of fault that come from outside the core.
anyorder_add_model(toy SOURCES toy.c)
add_shell_test(fault_kinds/toy toy.sh)
add_shell_test(fault_kinds/flaws flaws.sh)
foreach(engine random libfuzzer afl)
    add_shell_test(fault_kinds/drawn_${engine} drawn.sh ${engine})
endforeach()

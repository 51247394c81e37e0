# The trace page in headless Chromium. NAME.sh writes a page with the tool, and NAME.js checks it from inside.
anyorder_add_model(pinger SOURCES pinger.c)

if(TARGET anyorder-lua)
    add_shell_test(page/history history.sh)
endif()
foreach(name failure faults names long themes crash host_faults)
    add_shell_test(page/${name} ${name}.sh)
endforeach()

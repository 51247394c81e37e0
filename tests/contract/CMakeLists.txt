# A search does all that the contract allows and no more, and says where it does less.
if(NOT TARGET anyorder-lua)
    return()
endif()

foreach(name budgets horizon narrow_orders shortened warnings)
    add_shell_test(contract/${name} ${name}.sh)
endforeach()

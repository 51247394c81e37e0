# A user's project: a service, and a model made from the same sources.
cmake_minimum_required(VERSION 3.20)
project(payments C)
enable_testing()
add_compile_definitions(_DEFAULT_SOURCE)

set(service service/service.c service/net.c)
add_executable(payments-service ${service})

if(NOT TARGET anyorder::anyorder)
    find_package(anyorder REQUIRED)
endif()
anyorder_add_model(payments
    SOURCES model.c
    NODE_SOURCES ${service}
    WRAP net_next_request bank_transfer accept_order
    EXPOSE paid_cents)

# The models to fuzz, built as a user's project would build them.
cmake_minimum_required(VERSION 3.20)
project(models C CXX)

add_subdirectory(../.. anyorder EXCLUDE_FROM_ALL)
foreach(model IN LISTS MODELS)
    add_subdirectory(../../model/${model} ${model})
endforeach()

# Run with cmake -P. Joins NODE_OBJECTS, and what is needed of NODE_ARCHIVES, into OUTPUT. There globals can be swapped,
# each function in WRAP is the model's, the C library's are the stand-ins of the archive STAND_INS, and any other that is
# not pure is refused. MODEL_OBJECTS are only read.
cmake_minimum_required(VERSION 3.20)

set(draft "${OUTPUT}.draft")
set(members "${OUTPUT}.members")
set(drafts "${draft}" "${members}" "${draft}.local" "${draft}.strong")

function(refuse)
    file(REMOVE ${drafts})
    message(FATAL_ERROR "anyorder_add_model(${MODEL}): " ${ARGN})
endfunction()

include("${CMAKE_CURRENT_LIST_DIR}/symbols.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/node_libraries.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/node_calls.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/library_calls.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/write_guards.cmake")

list_symbols(listing "${MODEL_OBJECTS}" --extern-only)
select(in_model "${listing}" "[A-TV-Z]")
select(model_needs "${listing}" U)
list_symbols(listing "${STAND_INS}" --defined-only --extern-only)
select(simulated "${listing}" .)
select(simulated_variables "${listing}" "[^T]")
list(FILTER simulated INCLUDE REGEX "^anyorder_node_")
list(TRANSFORM simulated REPLACE "^anyorder_node_" "")
list(TRANSFORM simulated_variables REPLACE "^anyorder_node_" "")
list(REMOVE_ITEM simulated "" ${PURE_FUNCTIONS} ${in_model})
patterns_to_regex(vouched_regex ${PURE_FUNCTIONS})

# ---- The node sources ----

# An archive gives only the members that are asked for, and the model asks too.
set(wanted ${model_needs} ${WRAP} ${EXPOSE})
list(TRANSFORM wanted REPLACE "^ao_real_" "")
list_symbols(listing "${NODE_ARCHIVES}" --defined-only)
select(offered "${listing}" .)
keep_common(wanted ${offered})
list(TRANSFORM wanted PREPEND --undefined=)
run("${LINKER}" -r -d --force-group-allocation --unique=.text.* -T "${CMAKE_CURRENT_LIST_DIR}/node_code.ld"
    ${wanted} ${NODE_OBJECTS} --start-group ${NODE_ARCHIVES} --end-group -o "${draft}")

run("${NM}" --format=sysv --defined-only "${draft}")
set(table "${output}")
if(table MATCHES "\n([^ |\n]+) *\\|[^\n]* TLS\\|")
    refuse("the node sources have the thread-local variable ${CMAKE_MATCH_1}, of which nodes cannot have their own copies. "
        "Nodes have one thread, so make it an ordinary one here: add _Thread_local= or __thread= to DEFINITIONS.")
endif()
if(NOT ao_isolate IN_LIST model_needs)
    refuse("there are NODE_SOURCES, but the model never calls ao_isolate(), so its nodes would share their globals.")
endif()
list_symbols(listing "${draft}")
select(undefined "${listing}" "[Uwv]")
select(defined "${listing}" "[^Uwv]")
select(in_sources "${listing}" "[A-TV-Z]")
select(weak "${listing}" "[wv]")
select(shared "${listing}" "[WV]")
select(variables "${listing}" V)

set(changes "")
if(NOT main IN_LIST WRAP)
    list(APPEND changes --redefine-sym main=ao_real_main)
endif()
set(wrapped_if_called "")
foreach(name IN LISTS WRAP)
    if(NOT ao_wrap_${name} IN_LIST in_model)
        refuse("WRAP names ${name}, but the model defines no ao_wrap_${name} (in C++, it must be extern \"C\").")
    endif()
    list(APPEND changes --redefine-sym ${name}=ao_wrap_${name})
    string(REPLACE "." "\\." pattern "${name}")
    if(NOT table MATCHES "\n${pattern} *\\|([0-9a-f]+)\\| *(.) *\\|[^\n]*FUNC\\|[^\n]*\\|([^ |\n]+)")
        list(APPEND wrapped_if_called ${name})
    elseif(CMAKE_MATCH_2 STREQUAL t)
        refuse("WRAP names ${name}, which is static in a file that came compiled, where its calls cannot be changed. "
            "List that file's source in NODE_SOURCES instead.")
    else()
        list(APPEND changes --weaken-symbol ao_wrap_${name} --add-symbol ao_real_${name}=${CMAKE_MATCH_3}:0x${CMAKE_MATCH_1},global,function)
    endif()
endforeach()
foreach(name IN LISTS in_model)
    if(name MATCHES "^ao_wrap_(.+)" AND NOT CMAKE_MATCH_1 IN_LIST WRAP)
        refuse("the model defines ${name}, which nothing will call until WRAP names ${CMAKE_MATCH_1}.")
    endif()
endforeach()
foreach(name IN LISTS EXPOSE)
    if(NOT name IN_LIST defined)
        refuse("EXPOSE names ${name}, but the node sources define nothing of that name.")
    endif()
    list(APPEND changes --globalize-symbol ${name})
endforeach()

# ---- What they and their libraries leave undefined ----

set(unknown ${undefined})
list(REMOVE_ITEM unknown "" ${WRAP} ${in_model})
set(stood_in_for ${unknown})
keep_common(stood_in_for ${simulated})
list(REMOVE_ITEM unknown "" ${simulated})
follow_libraries(unknown "${members}")
sort_unknown_names(refused not_isolated "${unknown}" "${weak}" "${draft}")
sort_library_needs("${members}")

list(REMOVE_ITEM wrapped_if_called "" ${guarded})
if(wrapped_if_called)
    run("${OBJDUMP}" --reloc "${draft}")
endif()
foreach(name IN LISTS wrapped_if_called)
    string(REPLACE "." "\\." pattern "${name}")
    if(NOT output MATCHES " ${pattern}[-+\n]")
        refuse("WRAP names ${name}, but the node sources neither define nor call a function of that name "
            "(a C++ function goes by its linker name, which nm shows).")
    endif()
endforeach()

set(all_refused ${refused} ${refused_in_libraries})
list(REMOVE_DUPLICATES all_refused)
foreach(name IN LISTS stood_in_for refused)
    replacement_of(replacement ${name})
    list(APPEND changes --redefine-sym ${name}=${replacement})
endforeach()
write_guards()
if(REPORTS)
    report_unknown_names()
endif()

# ---- The object ----

# The model may have its own copy of any inline function, template or inline variable. The functions here call stand-ins,
# so they become private; the variables here are the node's, so they become strong, and the model's give way.
list(FILTER shared INCLUDE REGEX "^_Z")
list(FILTER shared EXCLUDE REGEX "^_ZT[IS]")
list(REMOVE_ITEM shared ${model_needs} ${WRAP})
list(FILTER variables EXCLUDE REGEX "^(_ZT|DW\\.ref|__)")
list(JOIN shared "\n" shared)
list(JOIN variables "\n" variables)
file(WRITE "${draft}.local" "anyorder\n${shared}\n${variables}\n")
file(WRITE "${draft}.strong" "anyorder\n${variables}\n")
run("${OBJCOPY}" ${changes} "--localize-symbols=${draft}.local" "${draft}")
# New flags make the constructors' section plain data. mold and gold go by its type, and would run them before main().
run("${OBJCOPY}" "--globalize-symbols=${draft}.strong" --set-section-flags anyorder_constructors=alloc,load,contents
    "${draft}" "${OUTPUT}")
if(guarded_in_members)
    add_guarded_members("${members}")
endif()
file(REMOVE ${drafts})

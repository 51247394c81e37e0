# Ready-made nodes. Each is built only where its library is installed.
find_package(SQLite3 QUIET)
if(NOT SQLite3_FOUND)
    message(NOTICE "anyorder: SQLite was not found, so there is no anyorder::database (Debian: libsqlite3-dev)")
    return()
endif()
anyorder_add_library(database EXPORTS "ao_*" SOURCES database.c sql_fields.c sql_functions.c sql_request.c sql_wire.c)
target_include_directories(anyorder_database_parts PRIVATE ${SQLite3_INCLUDE_DIRS})
target_link_libraries(anyorder_database PUBLIC anyorder sqlite3)

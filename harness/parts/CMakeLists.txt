# Ready-made nodes. Each is built only where its library is installed.
find_package(SQLite3 QUIET)
if(NOT SQLite3_FOUND)
    message(NOTICE "anyorder: SQLite was not found, so there is no anyorder::database (Debian: libsqlite3-dev)")
    return()
endif()
file(GLOB sources CONFIGURE_DEPENDS *.c */*.c)
anyorder_add_library(database EXPORTS "ao_*" SOURCES ${sources})
target_include_directories(anyorder_database_parts PRIVATE ${SQLite3_INCLUDE_DIRS})

# Isolation levels need this hook, which Debian's and Ubuntu's SQLite have.
include(CheckLibraryExists)
check_library_exists("${SQLite3_LIBRARIES}" sqlite3_preupdate_hook "" ANYORDER_SQLITE_HAS_HOOK)
if(ANYORDER_SQLITE_HAS_HOOK)
    target_compile_definitions(anyorder_database_parts PRIVATE SQLITE_ENABLE_PREUPDATE_HOOK)
endif()
target_link_libraries(anyorder_database PUBLIC anyorder sqlite3)

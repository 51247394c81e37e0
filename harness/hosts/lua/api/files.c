/* The machine's files by number, for library/files.lua. A failure gives nil, a message and errno, as Lua's
 * own do. */
#include "lua/api/machine.h"

#include "machine/file/file.h"

static inode *working_folder(machine *machine) {
    inode *folder;
    return path_find(machine, NULL, "/data", true, &folder) ? NULL : folder;
}

static int give(lua_State *lua, int64_t result, const char *path) {
    errno = (int)-result;
    if (result < 0) return luaL_fileresult(lua, false, path);
    lua_pushinteger(lua, result);
    return 1;
}

static int open_named(lua_State *lua) {
    machine *machine = own_machine(lua);
    const char *path = luaL_checkstring(lua, 1), *mode = luaL_checkstring(lua, 2);
    int flags = *mode == 'r' ? 0 : O_CREAT | (*mode == 'w' ? O_TRUNC : O_APPEND);
    open_file *opened;
    int error = file_open(machine, working_folder(machine), path,
                          flags | (strchr(mode, '+') ? O_RDWR
                                   : *mode == 'r'    ? O_RDONLY
                                                     : O_WRONLY),
                          0644, &opened);
    return give(lua, error ? error : number_handle(&opened->handle), path);
}

static open_file *file_argument(lua_State *lua) {
    return as_file(handle_argument(lua));
}

static int read_part(lua_State *lua) {
    enum { PART = 4096 };
    char bytes[PART] = {0};
    open_file *file = file_argument(lua);
    ssize_t size = (file->handle.flags & O_ACCMODE) == O_WRONLY
                       ? -EBADF
                       : file->handle.kind->read(&file->handle, bytes, PART);
    if (size < 0) return give(lua, size, NULL);
    if (file->inode->device == DEVICE_RANDOM)
        for (size = 0; size < PART / 64; size++) bytes[size] = (char)repeatable_draw(lua, UINT8_MAX + 1);
    lua_pushlstring(lua, bytes, (size_t)size);
    return 1;
}

static int write_whole(lua_State *lua) {
    open_file *file = file_argument(lua);
    size_t size;
    const char *bytes = luaL_checklstring(lua, 2, &size);
    ssize_t part = 0;
    if (file->inode->device == DEVICE_OUTPUT) ao_log_at(NO_SITE, "%.*s", (int)size, bytes);
    for (; size && !file->inode->device && (part = file->handle.kind->write(&file->handle, bytes, size)) > 0;
         bytes += part)
        size -= (size_t)part;
    return give(lua, part, NULL);
}

static int seek(lua_State *lua) {
    open_file *file = file_argument(lua);
    int whence = luaL_checkoption(lua, 2, NULL, (const char *[]){"set", "cur", "end", NULL});
    lua_Integer offset = luaL_checkinteger(lua, 3);
    if (__builtin_add_overflow(offset,
                               whence == 2 ? file->inode->size
                               : whence    ? file->offset
                                           : 0,
                               &offset) ||
        offset < 0)
        return give(lua, -EINVAL, NULL);
    return give(lua, (int64_t)(file->offset = (size_t)offset), NULL);
}

static int sync_file(lua_State *lua) {
    return give(lua, file_sync(own_machine(lua), file_argument(lua)->inode), NULL);
}

static int close_file(lua_State *lua) {
    return give(lua, descriptors_close(own_machine(lua)->state.user, (int)lua_tointeger(lua, 1)), NULL);
}

static int rename_file(lua_State *lua) {
    machine *machine = own_machine(lua);
    inode *from = working_folder(machine);
    return give(lua,
                name_rename(machine, from, luaL_checkstring(lua, 1), from, luaL_checkstring(lua, 2), true),
                NULL);
}

static int remove_file(lua_State *lua) {
    machine *machine = own_machine(lua);
    const char *path = luaL_checkstring(lua, 1);
    int error = name_remove(machine, working_folder(machine), path, false);
    return give(lua, error == -EISDIR ? name_remove(machine, working_folder(machine), path, true) : error,
                path);
}

static int make_folder(lua_State *lua) {
    machine *machine = own_machine(lua);
    const char *path = luaL_checkstring(lua, 1);
    return give(lua, name_make(machine, working_folder(machine), path, S_IFDIR | 0755, NULL, NULL), path);
}

const api_function machine_file_functions[] = {
    {"file_open", open_named, IN_HANDLER},    {"file_read", read_part, IN_HANDLER},
    {"file_write", write_whole, IN_HANDLER},  {"file_seek", seek, IN_HANDLER},
    {"file_sync", sync_file, IN_HANDLER},     {"file_close", close_file, IN_HANDLER},
    {"file_rename", rename_file, IN_HANDLER}, {"file_remove", remove_file, IN_HANDLER},
    {"make_folder", make_folder, IN_HANDLER}, {0}};

/* Follows values through the registers of compiled Lua, to name what it indexes, calls and assigns. */
#include "lua/runtime/uses.h"

#include "lua/runtime/prototype.h"

#include <ctype.h>

enum { MAX_REGISTERS = 256, MAX_PATH_SIZE = 200 };

/* A zeroed value is unknown. */
typedef struct value {
    char path[MAX_PATH_SIZE + 1];
    bool is_globals;
    string constant;
} value;

typedef struct frame {
    const uses_visitor *visitor;
    const prototype *function;
    int line;
    value registers[MAX_REGISTERS + 1], upvalues[MAX_REGISTERS];
} frame;

static bool is_name(string key) {
    for (size_t at = 0; at < key.size; at++)
        if (!isalnum((unsigned char)key.text[at]) && key.text[at] != '_') return false;
    return key.size && !isdigit((unsigned char)*key.text);
}

static bool is_text(string key, const char *text) {
    return key.size == strlen(text) && !memcmp(key.text, text, key.size);
}

/* One that would be too long loses its start. */
static value extended(const value *base, const char *mark, string name) {
    value result = {0};
    const char *start = base->is_globals ? "" : *base->path ? base->path : "?";
    if (strlen(start) + strlen(mark) + name.size > MAX_PATH_SIZE) start = "?";
    snprintf(result.path, sizeof result.path, "%s%s%.*s", start, *start ? mark : "", (int)name.size,
             name.text);
    return result;
}

static value member(const value *table, const char *mark, string key) {
    if (table->is_globals && is_text(key, "_G")) return *table;
    return extended(table, mark, is_name(key) && key.size < MAX_PATH_SIZE - 1 ? key : (string){"?", 1});
}

static void note(const frame *frame, use_kind kind, const value *used) {
    if (*used->path) frame->visitor->use(frame->visitor->user, kind, used->path, frame->line);
}

/* In Lua 5.3 the operand itself says whether it is a constant. */
static value operand(const frame *frame, unsigned number, bool is_constant_in_54) {
    bool is_constant = IS_54 ? is_constant_in_54 : number & CONSTANT_BIT;
    return is_constant ? (value){.constant = frame->function->constants[number - CONSTANT_BIT]}
                       : frame->registers[number];
}

static string key_of(const frame *frame, instruction now, unsigned number) {
    if (IS_54 && (now.code == OP_GETI || now.code == OP_SETI)) return (string){0};
    return operand(frame, number, now.code != OP_GETTABLE && now.code != OP_SETTABLE).constant;
}

static void forget_from(frame *frame, unsigned first, unsigned count) {
    for (unsigned at = first; at < first + count && at < MAX_REGISTERS; at++) {
        value *forgotten = &frame->registers[at];
        *forgotten->path = 0;
        forgotten->is_globals = false;
        forgotten->constant = (string){0};
    }
}

static void read_member(frame *frame, instruction now) {
    const value *table = now.code == OP_GETTABUP ? &frame->upvalues[now.b] : &frame->registers[now.b];
    frame->registers[now.a] = member(table, ".", key_of(frame, now, now.c));
    note(frame, USE_READ, &frame->registers[now.a]);
}

static void write_member(const frame *frame, instruction now) {
    const value *table = now.code == OP_SETTABUP ? &frame->upvalues[now.a] : &frame->registers[now.a];
    value to = member(table, ".", key_of(frame, now, now.b)), from = operand(frame, now.c, now.k);
    note(frame, USE_WRITE, &to);
    if (*from.path && *to.path) frame->visitor->copy(frame->visitor->user, from.path, to.path);
}

static void read_method(frame *frame, instruction now) {
    value object = frame->registers[now.b];
    frame->registers[now.a] = member(&object, ":", operand(frame, now.c, now.k).constant);
    frame->registers[now.a + 1] = object;
}

static value required(const frame *frame, string module) {
    value result = {0};
    snprintf(result.path, sizeof result.path, "@%.*s", (int)module.size, module.text);
    frame->visitor->require(frame->visitor->user, result.path + 1);
    for (char *at = result.path + 1; *at; at++)
        if (!isalnum((unsigned char)*at) && *at != '_') *at = '/';
    return result;
}

static void call(frame *frame, instruction now) {
    const value *called = &frame->registers[now.a];
    string argument = now.b == 2 ? called[1].constant : (string){0};
    note(frame, USE_CALL, called);
    value result = {0};
    if (argument.text && !strcmp(called->path, "require"))
        result = required(frame, argument);
    else if (*called->path)
        result = extended(called, "()", (string){"", 0});
    forget_from(frame, now.a, MAX_REGISTERS);
    frame->registers[now.a] = result;
}

static void visit_function(frame *frame);

static void make_closure(frame *outer, instruction now) {
    frame *inner = must_have(calloc(1, sizeof *inner));
    inner->visitor = outer->visitor;
    inner->function = &outer->function->inner[now.wide];
    outer->registers[now.a] = (value){0};
    for (size_t each = 0; each < inner->function->upvalue_count; each++) {
        const unsigned char *upvalue = inner->function->upvalues + each * UPVALUE_SIZE;
        inner->upvalues[each] = (upvalue[0] ? outer->registers : outer->upvalues)[upvalue[1]];
    }
    visit_function(inner);
    free(inner);
}

/* The table in `Name or {}`, which is still that name. */
static bool is_fallback(const frame *frame, size_t position) {
    if (position < 2) return false;
    instruction test = prototype_decode(frame->function, position - 2);
    bool is_or = IS_54 ? test.k : test.c;
    return test.code == OP_TEST && is_or && test.a == prototype_decode(frame->function, position).a;
}

/* The first register of the `for` loop that starts here, or -1. Lua 5.3 starts one with a plain jump. */
static int loop_entered(const frame *frame, size_t position) {
    enum { OP_TFORPREP_54 = 75, OP_JMP_53 = 30, OP_TFORCALL_53 = 41, JUMP_BIAS_53 = 131071 };
    instruction now = prototype_decode(frame->function, position);
    if (now.code == OP_FORPREP || (IS_54 && now.code == OP_TFORPREP_54)) return (int)now.a;
    if (IS_54 || now.code != OP_JMP_53) return -1;
    instruction target = prototype_decode(frame->function, position + 1 + now.wide - JUMP_BIAS_53);
    return target.code == OP_TFORCALL_53 ? (int)target.a : -1;
}

static void follow(frame *frame, size_t position) {
    instruction now = prototype_decode(frame->function, position);
    int code = now.code, loop = loop_entered(frame, position);
    if (code == OP_MOVE || code == OP_GETUPVAL)
        frame->registers[now.a] = (code == OP_MOVE ? frame->registers : frame->upvalues)[now.b];
    else if (code == OP_LOADK)
        frame->registers[now.a] = (value){.constant = frame->function->constants[now.wide]};
    else if (code >= OP_GETTABUP && code <= OP_GETFIELD)
        read_member(frame, now);
    else if (code == OP_SETTABUP || (code >= OP_SETTABLE && code <= OP_SETFIELD))
        write_member(frame, now);
    else if (code == OP_SELF)
        read_method(frame, now);
    else if (code == OP_CALL || code == OP_TAILCALL)
        call(frame, now);
    else if (code == OP_CLOSURE)
        make_closure(frame, now);
    else if (code == OP_LOADNIL)
        forget_from(frame, now.a, now.b + 1);
    else if (code == OP_VARARG || loop >= 0)
        forget_from(frame, loop >= 0 ? (unsigned)loop : now.a, MAX_REGISTERS);
    else if (instruction_sets_a(now) && !(code == OP_NEWTABLE && is_fallback(frame, position)))
        forget_from(frame, now.a, 1);
}

static void visit_function(frame *frame) {
    for (size_t position = 0; position < frame->function->code_size; position++) {
        frame->line = frame->function->lines[position];
        follow(frame, position);
    }
}

void uses_visit(const ao_text *bytecode, const uses_visitor *visitor) {
    prototype file = prototype_read(bytecode);
    frame *top = must_have(calloc(1, sizeof *top));
    top->visitor = visitor;
    top->function = &file;
    top->upvalues[0].is_globals = true;
    visit_function(top);
    free(top);
    prototype_free(&file);
}

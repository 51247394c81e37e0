# Chooses which kinds of undefined behaviour are findings.
include_guard(GLOBAL)

# Reads the caller's MODEL_TOLERATE. Sets MODEL_UNCHECKED, for sanitized builds, and MODEL_DEFINED_BEHAVIOUR, which keeps
# the optimizer in every build from relying on what is no longer checked.
function(_anyorder_choose_tolerance name)
    # Working libraries have a hand-written offsetof, or memcpy(NULL, x, 0). Where NULL is really used, the processor stops it.
    set(checks null nonnull-attribute)
    if(nothing IN_LIST MODEL_TOLERATE)
        set(checks "")
        list(REMOVE_ITEM MODEL_TOLERATE nothing)
    endif()
    # A finding's property, and UBSan's name for the check.
    set(known
        signed-integer-overflow=signed-integer-overflow integer-divide-by-zero=integer-divide-by-zero
        invalid-shift-base=shift-base invalid-shift-exponent=shift-exponent float-cast-overflow=float-cast-overflow
        out-of-bounds-index=array-bounds insufficient-object-size=object-size non-positive-vla-index=vla-bound
        null-pointer-use=null invalid-null-argument=nonnull-attribute invalid-null-return=returns-nonnull-attribute
        pointer-overflow=pointer-overflow nullptr-with-offset=pointer-overflow nullptr-with-nonzero-offset=pointer-overflow
        nullptr-after-nonzero-offset=pointer-overflow misaligned-pointer-use=alignment alignment-assumption=alignment
        invalid-bool-load=bool invalid-enum-load=enum invalid-builtin-use=builtin function-type-mismatch=function
        dynamic-type-mismatch=vptr missing-return=return unreachable-call=unreachable)
    foreach(property IN LISTS MODEL_TOLERATE)
        if(NOT property MATCHES "^[a-z-]+$" OR NOT ";${known}" MATCHES ";${property}=([^;]+)")
            list(TRANSFORM known REPLACE "=.*" "")
            list(JOIN known ", " known)
            message(FATAL_ERROR "anyorder_add_model(${name}): TOLERATE does not know \"${property}\". It takes: nothing, ${known}.")
        endif()
        list(APPEND checks ${CMAKE_MATCH_1})
    endforeach()

    # That check stops at NULL too, and AddressSanitizer finds the accesses that it is meant for.
    if(null IN_LIST checks)
        list(APPEND checks object-size)
    endif()
    set(defined "")
    if(null IN_LIST checks OR nonnull-attribute IN_LIST checks)
        list(APPEND defined -fno-delete-null-pointer-checks)
    endif()
    if(signed-integer-overflow IN_LIST checks)
        list(APPEND defined -fwrapv)
    endif()
    list(TRANSFORM checks PREPEND -fno-sanitize=)
    set(MODEL_UNCHECKED "${checks}" PARENT_SCOPE)
    set(MODEL_DEFINED_BEHAVIOUR "${defined}" PARENT_SCOPE)
endfunction()

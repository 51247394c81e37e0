/* Gathers what node sources write to into one section, and their constructors into another. The constructors of
 * sanitizers and coverage have priorities below 101, and stay where the program runs them once. */
SECTIONS {
    /* gcc and clang give it different types, and mold cannot read an object that has two. */
    .eh_frame : { KEEP(*(.eh_frame)) }
    .data.rel.ro : { *(.data.rel.ro .data.rel.ro.*) *(.data.DW.ref.* .data.rel.local.DW.ref.*) }
    anyorder_globals : ALIGN(64) { *(.data .data.*) *(.bss .bss.*) *(COMMON) . = ALIGN(64); }
    anyorder_constructors : {
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.[1-9][0-9][0-9]*) SORT_BY_INIT_PRIORITY(.init_array.00[1-9][0-9][0-9])
               SORT_BY_INIT_PRIORITY(.init_array.0[1-9][0-9][0-9][0-9])))
        KEEP(*(.init_array))
    }
}

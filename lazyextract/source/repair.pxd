import cython

cdef frozenset _FORMATTING, _PAGE_PARTS, _VOID
cdef dict _IMPLIED_ENDS, _RAW_TEXT


@cython.final
cdef class _Guard:
    cdef readonly long long copied_bytes
    cdef bytearray _output
    cdef list _open, _folded
    cdef object _open_count
    cdef long long _lingering_bytes
    cdef Py_ssize_t _misnested, _strays, _page_parts
    cdef bint _in_unclosed_select

    @cython.locals(text=bytes, tag=bytes, name=bytes, is_end=bytes, is_empty=bytes, is_foreign=bint)
    cpdef bytes rewrite(self, bytes data)
    cdef void _close_implied(self, bytes name)
    cdef void _start(self, bytes name, bytes tag)
    cdef void _fold(self)
    cdef void _end(self, bytes name, bytes tag)
    cdef bytes _pop(self)

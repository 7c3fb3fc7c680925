cdef class Reader:
    cdef readonly object root
    cdef readonly list tags, parents, ends
    cdef readonly dict by_tag
    cdef void** _pointers
    cdef Py_ssize_t _count
    cdef Py_ssize_t* _slots
    cdef size_t _slot_mask
    cdef list _pinned
    cdef const void* _recent_names[1024]
    cdef list _recent_strings, _recent_classes

    cdef void* _pointer(self, Py_ssize_t node) except NULL
    cdef str _name(self, const unsigned char* name)
    cdef str _classes(self, const unsigned char* value)
    cdef int _index_pointers(self) except -1
    cpdef str text(self, Py_ssize_t node)
    cpdef str tail(self, Py_ssize_t node)
    cpdef str text_or_space(self, Py_ssize_t node)
    cpdef str tail_or_space(self, Py_ssize_t node)
    cpdef object keys(self, Py_ssize_t node)
    cpdef object get(self, Py_ssize_t node, str name, object default=*)
    cpdef object element(self, Py_ssize_t node)
    cpdef Py_ssize_t number(self, object element) except -2

import cython

cdef dict _known_names
cdef tuple _CODE_STEMS

@cython.locals(name=str, role=int, flags=int, traits=int)
cpdef int class_traits(str classes) except -1
@cython.locals(stem=str, lowered=str, traits=int)
cdef int _name_traits(str name) except -1
@cython.locals(flags=int)
cpdef int style_traits(str style) except -1
cpdef bint may_name_menu(str names)
@cython.locals(lowered=str)
cpdef bint may_name_dialog(str names)

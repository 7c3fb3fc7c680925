import cython

from ..source.sieve cimport Sieve

cdef Sieve _MAY_HAVE_TRAITS
cdef frozenset _TELLING_CLASSES
cdef tuple _CODE_STEMS

@cython.locals(name=str, stem=str, lowered=str, role=int, flags=int)
cpdef int class_traits(str classes, bint may_be_box) except -1
@cython.locals(flags=int)
cpdef int style_traits(str style) except -1
cpdef bint may_name_menu(str names)
@cython.locals(lowered=str)
cpdef bint may_name_dialog(str names)

import cython

from ..source.nodes cimport Nodes
from .roles cimport class_traits, style_traits
from .vocabulary cimport meaning

cdef int BOX, CODE, DOUBTFUL, FORMULA, INLINE, LINK, SKIP
cdef int HIDES, IS_LABELLED, IS_TARGET, MAY_BE_CODE, ROLE_BITS
cdef dict TAG_ROLES
cdef frozenset _TELLING_ATTRIBUTES


@cython.final
cdef class Scan:
    cdef readonly Nodes nodes
    cdef list _traits, _classes, _meanings, _hidden
    cdef dict _box_classes, _other_classes, _style_traits

    cpdef int role(self, Py_ssize_t node) except -1
    cpdef str classes(self, Py_ssize_t node)
    cpdef bint hides(self, Py_ssize_t node)
    @cython.locals(is_hidden=bint)
    cpdef bint is_hidden(self, Py_ssize_t node)
    cpdef object meaning(self, Py_ssize_t node)
    @cython.locals(found=int)
    cpdef int traits(self, Py_ssize_t node) except -1
    @cython.locals(tag=str, name=str, role=int, tag_role=int, flags=int, named=int, known=dict)
    cdef int _read_traits(self, Py_ssize_t node) except -1
    cdef bint _is_meant_hidden(self, Py_ssize_t node)
    cdef int _settled_role(self, Py_ssize_t node, int role) except -1
    cdef bint _is_permalink(self, Py_ssize_t link)

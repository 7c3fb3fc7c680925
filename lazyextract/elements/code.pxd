import cython

from ..page.scan cimport Scan
from ..source.nodes cimport Nodes

cdef int _PLAIN, _LINE, _GUTTER, _TOOL, SKIP
cdef frozenset _LINE_TAGS

cpdef bint is_line(Scan scan, Py_ssize_t node)
cdef bint _has_tag(Nodes nodes, Py_ssize_t node, str tag)
cdef bint _is_unnamed_number(Scan scan, Py_ssize_t node)


@cython.final
cdef class _CodeReader:
    cdef Scan scan
    cdef Nodes nodes
    cdef Py_ssize_t block
    cdef object removed, labels
    cdef bint keeps_breaks
    cdef list pieces, numbers

    @cython.locals(node=Py_ssize_t)
    cdef str read(self)
    cdef Py_ssize_t _enter(self, Py_ssize_t node, int kind) except -2
    cdef void _leave(self, Py_ssize_t node, Py_ssize_t line_start)
    cdef str _without_source_breaks(self, str text, Py_ssize_t node)
    @cython.locals(tag=str, kind=int)
    cdef int _kind(self, Py_ssize_t node) except -1

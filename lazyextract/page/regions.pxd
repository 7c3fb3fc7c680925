import cython

from ..source.nodes cimport Nodes
from .scan cimport Scan


@cython.final
cdef class _Regions:
    cdef Scan scan
    cdef Nodes nodes
    cdef list column
    cdef dict headings
    cdef bint has_story

    cpdef object of(self, Py_ssize_t node)
    @cython.locals(tag=str)
    cdef object _kinds(self, Py_ssize_t node, object outer)
    cdef bint _follows_other_heading(self, Py_ssize_t node)

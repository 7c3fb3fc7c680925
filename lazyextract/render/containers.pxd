import cython

from ..page.blocks cimport Box
from ..page.runs cimport RunReader
from ..source.nodes cimport Nodes
from .nodes cimport Node


@cython.final
cdef class Place:
    cdef readonly Node node
    cdef readonly int depth
    cdef readonly str leaf
    cdef readonly Box leaf_box

    @cython.locals(parent=Node)
    cpdef Node add(self, Node node)
    cpdef Place open(self, Node node)


@cython.final
cdef class Containers:
    cdef RunReader reader
    cdef Nodes nodes
    cdef Place root
    cdef Py_ssize_t start, end
    cdef dict tables, ticks, places, cells

    @cython.locals(outer=Box, place=Place)
    cpdef Place place(self, Box box)
    cdef bint _is_wrapper(self, Box box)
    @cython.locals(tag=str, item=Node)
    cdef Place _enter(self, Box box, Place place)


cdef bint _is_callout_title(Box box, Node around)

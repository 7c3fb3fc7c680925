import cython

from ..page.blocks cimport Box, Layout, TextBlock
from ..page.vocabulary cimport means

cdef frozenset _PLAIN_TAGS, _WANTED_TAGS


@cython.final
cdef class Draft:
    cdef readonly object page, headline, span
    cdef readonly Layout layout
    cdef readonly list blocks, boxes, likely
    cdef readonly Py_ssize_t total
    cdef Py_ssize_t _headline
    cdef list _sums, _tagged

    @cython.locals(box=Box, block=TextBlock, sums=list, index=Py_ssize_t)
    cdef void _read(self)
    cpdef Py_ssize_t size(self, Py_ssize_t start, Py_ssize_t end) except -1
    cpdef bint holds_headline(self, Box box)
    @cython.locals(box=Box)
    cpdef list tagged(self, tags)
    @cython.locals(box=Box)
    cpdef list named(self, kinds)

import cython

from ...page.blocks cimport Box, Layout, TextBlock
from .columns cimport Column

cdef dict _INLINE_KINDS, _ENDING_KINDS, _WIDE_ENDINGS, _SURROUNDING_KINDS


@cython.final
cdef class Traits:
    cdef readonly Column link_length, emphasis, images, hidden, tag, inline
    cdef readonly Column ending, any_ending

    @cython.locals(block=TextBlock, i=Py_ssize_t, last=str)
    cdef void _read(self, list blocks)


@cython.locals(box=Box, block=TextBlock, kinds=Column, articles=Column, above=Py_ssize_t, article=double)
cpdef tuple surroundings(Layout layout, Py_ssize_t headline)
@cython.locals(block=TextBlock, result=Column, i=Py_ssize_t, address=str)
cpdef Column link_targets(Layout layout, str host)
@cython.locals(fields=Column, position=Py_ssize_t)
cpdef Column fields_before(Layout layout)
@cython.locals(block=TextBlock, begun=Column, unread=Column, i=Py_ssize_t, node=Py_ssize_t)
@cython.locals(skipped=list, passed=Py_ssize_t, total=Py_ssize_t)
cpdef tuple elements_before(Layout layout)
@cython.locals(counts=Column, firsts=Column, box=Box, group=list, i=Py_ssize_t, first=double)
cpdef tuple cards(list groups, Py_ssize_t size)

import cython

from ..page.blocks cimport Box, TextBlock
from ..page.runs cimport Run, RunReader


@cython.final
cdef class FigureJudge:
    cdef RunReader reader
    cdef bint is_thread
    cdef list blocks
    cdef object count_kept, headline, excluded
    cdef Py_ssize_t start, end
    cdef dict foreign

    @cython.locals(holder=Box)
    cpdef tuple caption_if_content(self, Run run, Py_ssize_t node)
    cdef bint _keeps(self, Py_ssize_t start, Py_ssize_t end)
    cdef bint _touches(self, Py_ssize_t start, Py_ssize_t end)
    @cython.locals(inner=Box)
    cdef bint _in_foreign_box(self, Box box)
    @cython.locals(figure=Box)
    cdef tuple _marked_caption(self, Run run, Box holder)
    @cython.locals(block=TextBlock)
    cdef bint _is_caption(self, Py_ssize_t index)


@cython.locals(outer=Box)
cdef list _small_boxes(Box box)

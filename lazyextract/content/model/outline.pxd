import cython

from ...page.blocks cimport Box, Layout, TextBlock
from .columns cimport Column
from .words cimport Words


@cython.final
cdef class Outline:
    cdef readonly Py_ssize_t size, boxes, groups
    cdef readonly Column index, paths, depth, box_starts, box_ends, is_alone
    cdef readonly Column group_of_box, group_of, group_starts, group_ends
    cdef readonly Words words, names
    cdef readonly list containers

    @cython.locals(box=Box, parent=Box, b=TextBlock)
    cdef void _read_boxes(self, Layout layout)
    @cython.locals(box=Box, block=TextBlock)
    cdef void _read_words(self, Layout layout)
    cpdef Column inherited(self, Column box_values)
    @cython.locals(owner=Py_ssize_t, word=Py_ssize_t, family=Py_ssize_t, negation=Py_ssize_t)
    @cython.locals(start=Py_ssize_t, end=Py_ssize_t, weight=Py_ssize_t, rest=double, total=double, column=Column, families=set)
    cpdef list named_around(self, list found, Py_ssize_t kinds, Column word_sums)

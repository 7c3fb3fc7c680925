import cython

from ..source.nodes cimport Nodes
from .blocks cimport Box, Layout, TextBlock

cdef int BOX
cdef dict TAG_ROLES, _MARKS


@cython.final
cdef class Style:
    cdef readonly tuple marks, cues
    cdef readonly Py_ssize_t link


@cython.final
cdef class Span:
    cdef readonly str kind, text
    cdef readonly Style style
    cdef readonly Py_ssize_t node


@cython.final
cdef class Run:
    cdef readonly Box box
    cdef readonly Py_ssize_t position
    cdef readonly TextBlock block
    cdef readonly list insets


@cython.final
cdef class RunReader:
    cdef readonly Layout layout
    cdef Nodes nodes
    cdef dict _styles, _holders, _item_numbers

    @cython.locals(run=Run, block=TextBlock, position=Py_ssize_t, index=Py_ssize_t)
    cpdef list runs(self, Py_ssize_t start, Py_ssize_t end)
    cpdef list spans(self, Run run)
    @cython.locals(index=Py_ssize_t, text=str)
    cpdef list text_spans(self, TextBlock block)
    @cython.locals(block=TextBlock, index=Py_ssize_t)
    cpdef bint may_have_marks(self, Run run)
    @cython.locals(style=Style)
    cpdef Style style(self, Py_ssize_t node)
    @cython.locals(tag=str, name=str, value=str, added=tuple, marks=tuple, link=Py_ssize_t, is_cue=bint)
    cdef Style _inside(self, Style style, Py_ssize_t node)
    @cython.locals(box=Box)
    cpdef Box holder(self, Run run)


@cython.locals(digit=Py_UCS4)
cdef bint _has_raised_digit(str text)

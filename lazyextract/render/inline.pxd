import cython

from ..page.runs cimport Span, Style
from ..source.nodes cimport Nodes
from .nodes cimport Node


@cython.final
cdef class InlineReader:
    cdef object page
    cdef Nodes nodes
    cdef bint links
    cdef dict media, references, citations, hrefs

    @cython.locals(span=Span)
    cpdef list read(self, list spans, bint is_heading=*)
    @cython.locals(span=Span, style=Style, index=Py_ssize_t, atoms=list, marks=tuple)
    cdef list _atoms(self, list spans, bint is_heading)
    @cython.locals(names=str)
    cdef bint _may_hold_tex(self, Span span)
    cdef tuple _marks(self, Style style, bint is_heading)
    cdef str _href(self, link, bint is_heading)
    cdef Node _marked(self, mark, list children)
    @cython.locals(start=Py_ssize_t, end=Py_ssize_t, marks=tuple)
    cdef list _nested(self, list atoms, Py_ssize_t depth)


@cython.locals(texts=list, joined=list)
cpdef list merged(list children)
@cython.locals(marks=tuple, shared=tuple, padded=str, closes=bint)
cdef list _spaced(list atoms)
cdef bint _is_tidy(str text)
@cython.locals(count=Py_ssize_t)
cdef tuple _common(tuple first, tuple second)

import cython

from ...page.scan cimport Scan
from ...source.nodes cimport Nodes

cdef frozenset _DATE_ATTRIBUTES, _NEVER_DATED_TAGS, _SUBHEADINGS, _UNREAD_TAGS

@cython.locals(letter=Py_UCS4)
cdef bint _may_hold_date(str text)


@cython.final
cdef class PageText:
    cdef dict __dict__
    cdef Scan scan
    cdef Nodes nodes
    cdef list _marks, _headings, _lengths, _gaps, _gap_lengths
    cdef readonly Py_ssize_t headline
    cdef Py_ssize_t _end

    @cython.locals(tag=str, text=str, tail=str, end=Py_ssize_t, length=Py_ssize_t)
    cdef Py_ssize_t _mark_dates(self, Py_ssize_t node, Py_ssize_t most, str lang) except -1
    cdef bint _is_unread(self, Py_ssize_t node, str tag)
    cdef bint _read_attributes(self, Py_ssize_t node, str lang)
    @cython.locals(end=Py_ssize_t, place=Py_ssize_t)
    cpdef bint _is_left_out(self, Py_ssize_t node)

import cython

from ...page.blocks cimport Box, Layout, TextBlock
from ...page.vocabulary cimport meaning
from ...source.nodes cimport Nodes

cdef Py_ssize_t _LONGEST_NAME, _FEW_WORDS, _MOST_BYLINE_WORDS, _MOST_LEVELS, _MOST_INLINE


@cython.locals(box=Box)
cpdef list named_boxes(Layout layout, wanted)
@cython.locals(box=Box)
cpdef str all_names(Layout layout)
@cython.locals(box=Box)
cpdef list tagged_boxes(Layout layout, frozenset tags)
cpdef object box_kinds(Box box)
cdef str _own_names(Box box)
cpdef list around(Box box)
@cython.locals(outer=Box)
cpdef bint in_noscript(Box box)
cpdef Py_ssize_t length(str text) except -1
cpdef Py_ssize_t prose_length(TextBlock block) except -1
@cython.locals(text=str, found=object)
cpdef object line_kinds(TextBlock block)
cpdef bint has_date(str text)
@cython.locals(letter=Py_UCS4)
cdef bint _has_digit(str text)
@cython.locals(block=TextBlock, index=Py_ssize_t)
cpdef list dated_lines(Layout layout)
cpdef bint is_byline(TextBlock block)
cpdef bint is_name(TextBlock block)
@cython.locals(nodes=Nodes, node=Py_ssize_t, after=Py_ssize_t, is_opening=bint, found=object)
cpdef object inline_kinds(TextBlock block)
cpdef bint is_quote(Box box)

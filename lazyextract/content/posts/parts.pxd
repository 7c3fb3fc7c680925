import cython

from ...page.blocks cimport Box, Layout, TextBlock
from ...page.vocabulary cimport meaning, means
from ...source.nodes cimport Nodes

cdef Py_ssize_t _LONGEST_NAME, _MOST_BYLINE_WORDS, _MOST_LEVELS, _MOST_INLINE


@cython.locals(box=Box)
cpdef list named_boxes(list boxes, wanted)
@cython.locals(box=Box)
cpdef str all_names(Layout layout)
@cython.locals(box=Box)
cpdef Box comments_title(Layout layout, frozenset tags)
cpdef bint is_comments_title(TextBlock block)
cpdef object box_kinds(Box box)
cdef str _own_names(Box box)
@cython.locals(found=object, noun=object, last=object)
cdef object _name_kinds(str name)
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
@cython.locals(box=Box, earlier=Box, outer=Box, last=dict)
cpdef set repeat_holders(Layout layout, list boxes, wanted)
@cython.locals(line=TextBlock)
cdef bint _may_be_message(list lines)
cpdef bint is_byline(TextBlock block)
cpdef bint is_name(TextBlock block)
@cython.locals(nodes=Nodes, node=Py_ssize_t, after=Py_ssize_t, is_opening=bint, found=object)
cpdef object inline_kinds(TextBlock block)
cpdef bint is_quote(Box box)

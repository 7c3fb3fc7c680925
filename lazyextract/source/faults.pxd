import cython

from .nodes cimport Nodes

cdef int _PARAGRAPH, _LINK, _ITEMS
cdef dict _RULE_BITS, _TABLE_PARENTS
cdef frozenset _TABLE_CHILDREN

@cython.locals(
    node=Py_ssize_t, parent=Py_ssize_t, open_rules=list, bits=tuple, has_nested_link=bint,
    rules=int, opens=int, closes=int, shields=int, broken=int,
)
cpdef bint has_unclosed_element(bytes data, Nodes nodes) except -1
cdef bint _may_be_unclosed(Nodes nodes, Py_ssize_t node) except -1
cdef bint _is_hidden_by_paragraph(Nodes nodes, Py_ssize_t node) except -1
@cython.locals(node=Py_ssize_t, child=Py_ssize_t)
cdef bint _has_broken_table(Nodes nodes) except -1
@cython.locals(node=Py_ssize_t, svg=Py_ssize_t, end=Py_ssize_t)
cdef bint _has_swallowed_svg_end(Nodes nodes) except -1

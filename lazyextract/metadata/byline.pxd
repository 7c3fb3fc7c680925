import cython

from ..page.scan cimport Scan
from ..source.nodes cimport Nodes

cdef frozenset _LABEL_WORDS, _NAMING_ATTRIBUTES, _WORDLESS

cdef bint _may_have_label(str text)
@cython.locals(key=str)
cdef bint _is_marked(Scan scan, Py_ssize_t node)
cdef bint _names_author(str names)
@cython.locals(node=Py_ssize_t)
cdef list _following(Nodes nodes, Py_ssize_t start, Py_ssize_t count)

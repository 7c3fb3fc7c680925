import cython

from ..source.nodes cimport Nodes
from .roles cimport may_name_dialog, may_name_menu
from .scan cimport Scan

cdef Py_ssize_t _SAMPLE, LONG_PARAGRAPH

@cython.locals(tag=str)
cpdef bint is_furniture(Scan scan, Py_ssize_t node, str names, bint skips_menus)
@cython.locals(node=Py_ssize_t, links=Py_ssize_t, paragraphs=Py_ssize_t, text=str)
@cython.locals(long_paragraphs=Py_ssize_t, nodes=Nodes)
cdef bint _is_menu(Scan scan, Py_ssize_t box)
cdef bint _is_dialog(Scan scan, Py_ssize_t box)

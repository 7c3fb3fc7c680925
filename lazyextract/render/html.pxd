import cython

from .nodes cimport Node, is_bulk


@cython.locals(node=Node)
cdef str _blocks(list nodes)
cdef str _block(Node node)
cdef str _inline(Node node, str tag)
cdef str _children(list children)
cdef str _escaped(str text)
cdef str _wrap(str tag, str content, dict attributes=*)

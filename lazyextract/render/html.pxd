import cython

from .nodes cimport Node


@cython.locals(node=Node)
cdef str _blocks(list nodes)
cdef str _block(Node node)
cdef str _inline(Node node, str tag)
cdef str _children(list children)
cdef str _wrap(str tag, str content, dict attributes=*)

import cython

from ..source.nodes cimport Nodes

@cython.locals(nodes=Nodes, parents=list, ends=list, seen=set, link=Py_ssize_t, item=Py_ssize_t)
cpdef list _topic_lists(page)
@cython.locals(nodes=Nodes, link=Py_ssize_t, relations=str, href=str)
cpdef list _tag_links(page)
cdef bint _is_topic_list(Nodes nodes, Py_ssize_t holder, Py_ssize_t first, Py_ssize_t link)
cdef bint _ends_in_label(Nodes nodes, Py_ssize_t node)
cdef bint _is_label(str text)

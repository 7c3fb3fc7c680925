import cython

from .reader cimport Reader
from .sieve cimport Sieve


@cython.final
cdef class Nodes(Reader):
    @cython.locals(nodes=list)
    cpdef list find(self, tags, Py_ssize_t within=*)
    @cython.locals(nodes=list, end=Py_ssize_t, first=Py_ssize_t, place=Py_ssize_t)
    cpdef Py_ssize_t first(self, tags, Py_ssize_t within=*) except -2
    @cython.locals(n=Py_ssize_t)
    cpdef list having(self, str attribute)
    @cython.locals(node=Py_ssize_t)
    cpdef list containing(self, str fragment)
    @cython.locals(node=Py_ssize_t)
    cpdef list sifted(self, nodes, str attribute, Sieve sieve)
    cpdef bint holds(self, Py_ssize_t outer, Py_ssize_t inner)
    @cython.locals(end=Py_ssize_t)
    cpdef bint is_leaf(self, Py_ssize_t node)
    @cython.locals(child=Py_ssize_t, end=Py_ssize_t)
    cpdef list children(self, Py_ssize_t node)
    cpdef Py_ssize_t next(self, Py_ssize_t node) except -2
    @cython.locals(before=Py_ssize_t)
    cpdef Py_ssize_t previous(self, Py_ssize_t node) except -2
    cpdef list ancestors(self, Py_ssize_t node, Py_ssize_t most=*)
    cpdef Py_ssize_t closest(self, Py_ssize_t node, tags) except -2

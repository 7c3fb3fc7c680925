import cython

from .columns cimport Column

cdef unsigned long long _MULTIPLIER, _STEM_BITS


@cython.final
cdef class Words:
    cdef readonly Py_ssize_t size, count
    cdef readonly bytes data
    cdef readonly unsigned long long[::1] stems
    cdef readonly unsigned short[::1] hashes, runs
    cdef readonly long long[::1] firsts, offsets

    @cython.locals(stem=cython.ulonglong, shift=cython.ulonglong, letter=cython.uchar, wide=cython.ulonglong)
    @cython.locals(count=Py_ssize_t, string=Py_ssize_t, position=Py_ssize_t, letters=bytes)
    cdef Py_ssize_t _split(self, bint are_names) except -1
    @cython.locals(before=long, own=long)
    cdef void _hash(self, bint are_names)
    @cython.locals(table=Column, data=bytes, count=Py_ssize_t)
    cpdef list byte_counts(self, bytes kinds)
    @cython.locals(result=Column, total=double, base=Py_ssize_t, code=Py_ssize_t)
    cpdef Column scores(self, const float[::1] weights, Py_ssize_t table)
    @cython.locals(result=Column, total=double, code=Py_ssize_t)
    cpdef Column signatures(self)
    @cython.locals(opening=long, closing=long)
    cpdef (long, long, long, long) edges(self, Py_ssize_t i)
    @cython.locals(result=Column, base=Py_ssize_t, total=double)
    cpdef Column edge_scores(self, const float[::1] weights, Py_ssize_t table)
    @cython.locals(result=Column, is_said=bytearray, said=Py_ssize_t, run=Py_ssize_t)
    cpdef Column share_said_earlier(self)
    @cython.locals(result=Column, is_said=bytearray, said=Py_ssize_t, run=Py_ssize_t)
    cpdef Column share_said_in(self, Words other)
    @cython.locals(result=Column, mentions=bytearray, said=Py_ssize_t, code=Py_ssize_t)
    cpdef Column share_said_within(self, Py_ssize_t first, Py_ssize_t last)


@cython.final
cdef class Lexicon:
    cdef bytearray _has_hash
    cdef dict _families

    cpdef list find(self, Words words)

import cython

from ..source.sieve cimport Sieve

cdef dict _meanings, _sieves
cdef frozenset _PREFIXES, _SETTINGS

@cython.locals(name=str, found=object)
cpdef object meaning(str names)
cpdef bint means(str names, kinds) except -1
@cython.locals(sieve=Sieve)
cpdef Sieve sieve_for(kinds)
@cython.locals(start=Py_ssize_t, place=Py_ssize_t, letter=Py_UCS4, before=Py_UCS4)
@cython.locals(is_small=bint, is_capital=bint)
cpdef list name_words(str name)
@cython.locals(letter=Py_UCS4, may_be_hash=bint, is_after_digit=bint)
@cython.locals(table=dict, word=str, previous=str, found=list)
cpdef list word_meanings(str name)
@cython.locals(found=object)
cdef object _name_meaning(str name)
@cython.locals(table=dict, by_letters=dict, start=str, end=str, found=object)
cdef tuple _parts(str word)

import cython

cdef unsigned long long _ALL_BITS


# Both arrays have `HASHES` entries.
@cython.locals(factors=cython.ulonglong[384], least=cython.ulonglong[384])
@cython.locals(pair=cython.ulonglong, i=Py_ssize_t)
cpdef bytes _least_hashes(set pairs)

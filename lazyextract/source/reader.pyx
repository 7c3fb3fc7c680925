"""Reads a tree's elements by number, straight from libxml2's structs. See reader.py.

This module calls no function of libxml2, because lxml's wheels hold a copy that cannot be linked.
The root keeps the document alive, and `pin` keeps alive the elements that a user may remove from
it.
"""

from cpython.mem cimport PyMem_Calloc, PyMem_Free, PyMem_Realloc
from cpython.unicode cimport PyUnicode_AsUTF8, PyUnicode_DecodeUTF8
from libc.string cimport strcmp, strlen
from lxml.includes cimport etreepublic, tree
from lxml.includes.etreepublic cimport _Element
from lxml.includes.tree cimport xmlAttr, xmlNode

from sys import intern

from lxml import etree

etreepublic.import_lxml__etree()

COMPILED = True


cdef class Reader:
    def __init__(self, _Element root not None):
        if self._count:
            raise TypeError("a reader reads only one tree")
        if root._c_node is NULL or root._c_node.type != tree.XML_ELEMENT_NODE:
            root = etree.Element("html")
        self.root = root
        self.tags, self.parents, self.ends = [], [], []
        self.by_tag = {}
        self._recent_strings = [None] * 1024
        self._recent_classes = [""] * 1024

        cdef xmlNode* node = root._c_node
        cdef xmlNode* following
        cdef void** grown
        cdef Py_ssize_t room = 0
        cdef object number = 0, parent = -1, current, tag
        cdef list alike
        while True:
            if self._count == room:
                room = 2 * room + 1024
                grown = <void**>PyMem_Realloc(self._pointers, room * sizeof(void*))
                if grown is NULL:
                    raise MemoryError
                self._pointers = grown
            self._pointers[self._count] = node
            self._count += 1
            tag = self._name(node.name) if node.ns is NULL else etreepublic.namespacedName(node)
            current, number = number, self._count
            alike = self.by_tag.get(tag)
            if alike is None:
                alike = self.by_tag[tag] = []
            alike.append(current)
            self.tags.append(tag)
            self.parents.append(parent)
            self.ends.append(number)

            following = _next_element(node.children)
            if following is not NULL:
                parent = current
            while following is NULL:
                if node is root._c_node:
                    return
                following = _next_element(node.next)
                if following is NULL:
                    node = node.parent
                    self.ends[parent] = number
                    parent = self.parents[parent]
            node = following

    def __dealloc__(self):
        PyMem_Free(self._pointers)
        PyMem_Free(self._slots)

    cpdef str text(self, Py_ssize_t node):
        return _text_from((<xmlNode*>self._pointer(node)).children)

    cpdef str tail(self, Py_ssize_t node):
        return _text_from((<xmlNode*>self._pointer(node)).next) if node else ""

    cpdef str text_or_space(self, Py_ssize_t node):
        return _text_or_space((<xmlNode*>self._pointer(node)).children)

    cpdef str tail_or_space(self, Py_ssize_t node):
        return _text_or_space((<xmlNode*>self._pointer(node)).next) if node else ""

    cpdef object keys(self, Py_ssize_t node):
        cdef xmlAttr* attribute = (<xmlNode*>self._pointer(node)).properties
        if attribute is NULL:
            return ()
        cdef list names = []
        while attribute is not NULL:
            if attribute.ns is not NULL:
                return self.element(node).keys()
            names.append(self._name(attribute.name))
            attribute = attribute.next
        return names

    cpdef object get(self, Py_ssize_t node, str name, object default=""):
        cdef xmlAttr* attribute = (<xmlNode*>self._pointer(node)).properties
        cdef const char* wanted = PyUnicode_AsUTF8(name)
        cdef xmlNode* value
        while attribute is not NULL:
            if attribute.ns is not NULL:
                return self.element(node).get(name, default)
            if <char>attribute.name[0] == wanted[0] and not strcmp(<char*>attribute.name, wanted):
                value = attribute.children
                if value is NULL:
                    return ""
                if value.next is NULL and value.type == tree.XML_TEXT_NODE:
                    is_class = value.content is not NULL and not strcmp(wanted, "class")
                    return self._classes(value.content) if is_class else _decoded(value.content)
                return self.element(node).get(name, default)  # The value holds an entity.
            attribute = attribute.next
        return default

    cpdef object element(self, Py_ssize_t node):
        cdef xmlNode* pointer = <xmlNode*>self._pointer(node)
        return etreepublic.elementFactory((<_Element>self.root)._doc, pointer)

    cpdef Py_ssize_t number(self, object element) except -2:
        if not isinstance(element, _Element):
            return -1
        if self._slots is NULL:
            self._index_pointers()
        cdef void* pointer = (<_Element>element)._c_node
        cdef size_t slot = _hash(pointer) & self._slot_mask
        while self._slots[slot] and self._pointers[self._slots[slot] - 1] is not pointer:
            slot = (slot + 1) & self._slot_mask
        return self._slots[slot] - 1

    def pin(self):
        if self._pinned is None:
            self._pinned = [self.element(node) for node in range(self._count)]

    cdef void* _pointer(self, Py_ssize_t node) except NULL:
        if not 0 <= node < self._count:
            raise IndexError(f"no element has the number {node}")
        return self._pointers[node]

    cdef str _name(self, const unsigned char* name):
        """Return the name as a string, cached by address, since libxml2 stores each name once."""
        cdef size_t slot = _hash(name) & 1023
        cdef str found
        if self._recent_names[slot] is name:
            found = <str>self._recent_strings[slot]
            # A user who holds the tree may rename an element, and a different name may then get
            # this address. So the cached name is checked if the tree is pinned.
            if self._pinned is None or strcmp(PyUnicode_AsUTF8(found), <const char*>name) == 0:
                return found
        found = intern(_decoded(name))
        self._recent_names[slot] = name
        self._recent_strings[slot] = found
        return found

    cdef str _classes(self, const unsigned char* value):
        """Return a class attribute as a string.

        A cache lets most equal values share one string, so that Python hashes it only once.
        """
        cdef size_t code = 0, size = strlen(<const char*>value), place
        for place in range(0, size, 3):
            code = 31 * code + value[place]
        cdef size_t slot = _hash(<void*>(code + size)) & 1023
        cdef str found = <str>self._recent_classes[slot]
        if strcmp(PyUnicode_AsUTF8(found), <const char*>value):
            found = self._recent_classes[slot] = _decoded(value)
        return found

    cdef int _index_pointers(self) except -1:
        """Fill a hash table in which each slot is 0, or an element's number plus one."""
        cdef size_t size = 16, slot
        cdef Py_ssize_t node
        while size < 2 * <size_t>self._count:
            size *= 2
        self._slots = <Py_ssize_t*>PyMem_Calloc(size, sizeof(Py_ssize_t))
        if self._slots is NULL:
            raise MemoryError
        self._slot_mask = size - 1
        for node in range(self._count):
            slot = _hash(self._pointers[node]) & self._slot_mask
            while self._slots[slot]:
                slot = (slot + 1) & self._slot_mask
            self._slots[slot] = node + 1
        return 0


cdef inline size_t _hash(const void* pointer) noexcept:
    return <size_t>((<unsigned long long><size_t>pointer * 0x9E3779B97F4A7C15ULL) >> 32)


cdef inline xmlNode* _next_element(xmlNode* node) noexcept:
    while node is not NULL and node.type != tree.XML_ELEMENT_NODE:
        node = node.next
    return node


cdef inline str _decoded(const unsigned char* text):
    if text is NULL:
        return ""
    return PyUnicode_DecodeUTF8(<const char*>text, strlen(<const char*>text), "replace")


cdef str _text_or_space(xmlNode* node):
    if node is NULL or node.type == tree.XML_ELEMENT_NODE:
        return ""
    cdef bint is_last = node.next is NULL or node.next.type == tree.XML_ELEMENT_NODE
    if node.type != tree.XML_TEXT_NODE or not is_last:
        return _text_from(node)
    cdef const unsigned char* rest = node.content
    while rest is not NULL and (rest[0] == b" " or rest[0] == b"\n" or rest[0] == b"\t"):
        rest += 1
    return " " if rest is not node.content and not rest[0] else _decoded(node.content)


cdef str _text_from(xmlNode* node):
    """The text of this node and its following siblings, up to the next element."""
    cdef str first = ""
    cdef list texts = None
    while node is not NULL and node.type != tree.XML_ELEMENT_NODE:
        if node.type == tree.XML_TEXT_NODE or node.type == tree.XML_CDATA_SECTION_NODE:
            if not first:
                first = _decoded(node.content)
            elif texts is None:
                texts = [first, _decoded(node.content)]
            else:
                texts.append(_decoded(node.content))
        node = node.next
    return first if texts is None else "".join(texts)

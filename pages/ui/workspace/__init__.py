"""The learner's work as one value, and the views of it.

value, document, saved    the value; as JSON; as a file to pass on
store, files              where it is held and changed; the bytes that it names
edits                     a table with the learner's edits on top
inputs, address, browser  widgets, the address and the browser's storage
"""

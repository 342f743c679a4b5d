"""Drops files on a window as a file manager does, by the XDND protocol."""
import ctypes
from ctypes import byref, c_char_p, c_int, c_long, c_void_p

from desktop import until

CLIENT_MESSAGE, SELECTION_REQUEST, SELECTION_NOTIFY, XDND_VERSION = 33, 30, 31, 5
Event = c_long * 24  # every field of the events used here takes one long


def drop(window, *paths):
    x11 = ctypes.CDLL("libX11.so.6")
    x11.XOpenDisplay.restype = c_void_p
    display = c_void_p(x11.XOpenDisplay(window.environment["DISPLAY"].encode()))
    assert display

    def call(name, *words):
        return getattr(x11, name)(display, *[c_long(word) if isinstance(word, int) else word for word in words])

    def atom(name):
        return call("XInternAtom", c_char_p(name.encode()), 0)

    def send(target, kind, *fields):
        call("XSendEvent", target, 0, 0, byref(Event(kind, 0, 1, 0, *fields)))

    target = int(window.xdotool("search", "--classname", "rankscape"))
    source = call("XCreateSimpleWindow", call("XDefaultRootWindow"), 0, 0, 1, 1, 0, 0, 0)
    call("XSetSelectionOwner", atom("XdndSelection"), source, 0)
    send(target, CLIENT_MESSAGE, target, atom("XdndEnter"), 32, source, XDND_VERSION << 24, atom("text/uri-list"))
    send(target, CLIENT_MESSAGE, target, atom("XdndDrop"), 32, source)
    request = Event()
    until(lambda: call("XCheckTypedEvent", SELECTION_REQUEST, byref(request)), what="the window to ask for the files")
    requestor, selection, kind, place, moment = request[5:10]
    listing = "".join(f"{path.as_uri()}\r\n" for path in paths).encode()
    call("XChangeProperty", requestor, place, kind, 8, 0, c_char_p(listing), c_int(len(listing)))
    send(requestor, SELECTION_NOTIFY, requestor, selection, kind, place, moment)
    until(lambda: call("XCheckTypedEvent", CLIENT_MESSAGE, byref(Event())), what="the drop to be finished")
    call("XCloseDisplay")

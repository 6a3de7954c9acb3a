"""Print a page with WebKitGTK, whose WebDriver cannot: `python webkit_printer.py ADDRESS FILE`.

WebKit prints only the pictures that it already has, so this waits until the page has fetched its
stills. It neither scrolls nor asks for any.
"""

import sys
from ctypes import CDLL, CFUNCTYPE, c_ssize_t, c_void_p
from pathlib import Path

WATCH = b"""setInterval(() => {
  const stills = [...document.querySelectorAll(".strip img, .explorable:not(.moves) img")];
  if (stills.every((image) => image.naturalWidth)) document.title = Math.random();
}, 50)"""
library = CDLL("libwebkit2gtk-4.1.so.0")
Callback = CFUNCTYPE(None)


def call(name, *arguments):
    function = getattr(library, name)
    function.restype = c_void_p
    return c_void_p(function(*arguments))


def wait_for(source, signal):
    callback = Callback(lambda: call("gtk_main_quit"))
    handler = call("g_signal_connect_data", source, signal, callback, None, None, 0)
    call("gtk_main")
    call("g_signal_handler_disconnect", source, handler)


address, file = sys.argv[1:]
call("gtk_init", None, None)
window, view = call("gtk_window_new", 0), call("webkit_web_view_new")
call("gtk_window_set_default_size", window, 1280, 720)
call("gtk_container_add", window, view)
call("gtk_widget_show_all", window)
call("webkit_web_view_load_uri", view, address.encode())
while call("webkit_web_view_is_loading", view).value:
    wait_for(view, b"load-changed")
call("webkit_web_view_evaluate_javascript", view, WATCH, c_ssize_t(-1), *[None] * 5)
wait_for(view, b"notify::title")

settings, operation = call("gtk_print_settings_new"), call("webkit_print_operation_new", view)
call("gtk_print_settings_set_printer", settings, b"Print to File")
call("gtk_print_settings_set", settings, b"output-uri", Path(file).as_uri().encode())
call("webkit_print_operation_set_print_settings", operation, settings)
call("webkit_print_operation_print", operation)
wait_for(operation, b"finished")

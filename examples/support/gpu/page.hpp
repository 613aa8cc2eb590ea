// What a program that is built with Emscripten asks of its page. The definitions are in page.js.
#pragma once

extern "C" {

/// Makes a WebGL 2 context on a canvas of its own, and makes it current. Returns null if there is no WebGL 2.
void* page_create_context();
void page_destroy_context(void* context);

/// Loses the current context, as a browser does after a GPU reset.
void page_lose_context();
/// Waits until the browser has given that context back, with none of its objects.
void page_restore_context();

/// Returns to the browser's event loop, as an application does at the end of each frame, and then carries on.
void page_end_frame();
}

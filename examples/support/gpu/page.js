// Defines the functions of page.hpp. It is linked with --js-library and -sJSPI.
addToLibrary({
  page_create_context__deps: ['$GL'],
  page_create_context: () => {
    const context = GL.createContext(document.createElement('canvas'), {majorVersion: 2});
    GL.makeContextCurrent(context);
    return context;
  },
  page_destroy_context: (context) => GL.deleteContext(context),
  page_lose_context: () => {
    GLctx.canvas.addEventListener('webglcontextlost', (event) => event.preventDefault());
    GLctx.loser = GLctx.getExtension('WEBGL_lose_context');
    GLctx.loser.loseContext();
  },
  page_restore_context__async: true,
  page_restore_context: () => new Promise((resolve) => {
    GLctx.canvas.addEventListener('webglcontextrestored', resolve);
    // It may be restored only once the page has been told of the loss.
    GLctx.canvas.addEventListener('webglcontextlost', () => setTimeout(() => GLctx.loser.restoreContext()));
  }),
  page_end_frame__async: true,
  page_end_frame: () => new Promise((resolve) => setTimeout(resolve)),
});

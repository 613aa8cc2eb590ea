// Defines the functions of page.hpp. It is linked with --js-library and -sJSPI.
addToLibrary({
  page_create_context__deps: ['$GL'],
  page_create_context: () => {
    const context = GL.createContext(document.createElement('canvas'), {majorVersion: 2});
    GL.makeContextCurrent(context);
    return context;
  },
  page_destroy_context: (context) => GL.deleteContext(context),
  page_lose_context: () => GLctx.getExtension('WEBGL_lose_context').loseContext(),
  page_end_frame__async: true,
  page_end_frame: () => new Promise((resolve) => setTimeout(resolve)),
});

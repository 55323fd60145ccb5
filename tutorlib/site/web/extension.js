// The least that Jupyter accepts as an extension. It only passes the app on to jupyter.js.

(window._JUPYTERLAB ??= {}).tutorlib = {
  init(shared) {
    this.shared = shared;
  },
  async get() {
    const activate = (app) => window.tutorlibJoined({ app, shared: this.shared });
    return () => ({ id: "tutorlib:site", autoStart: true, activate });
  },
};

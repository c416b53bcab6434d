// Browsers refuse to start a worker from a file: address. There, the theme's search runs in a hidden frame.
if (location.protocol === "file:") {
  window.Worker = class extends EventTarget {
    constructor(address) {
      super();
      const frame = Object.assign(document.createElement("iframe"), { hidden: true });
      this.started = new Promise((resolve) => {
        frame.onload = () => {
          const scope = frame.contentWindow;
          scope.postMessage = (data) => this.dispatchEvent(new MessageEvent("message", { data }));
          const script = Object.assign(scope.document.createElement("script"), { src: address });
          script.onload = () => resolve(scope);
          scope.document.head.append(script);
        };
      });
      frame.srcdoc = "<!doctype html>";
      // A frame shares the page's thread, so the index is built only once someone means to search.
      const box = document.querySelector("[data-md-component=search-query]");
      if (document.activeElement === box) document.body.append(frame);
      else box.addEventListener("focus", () => document.body.append(frame), { once: true });
    }

    postMessage(data) {
      this.started.then((scope) => scope.dispatchEvent(new scope.MessageEvent("message", { data })));
    }
  };
}

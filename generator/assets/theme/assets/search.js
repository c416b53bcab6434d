// The search dialog. `q` in the address opens it with a query, and `h` marks a query's words on the page.
(() => {
  const RESULTS_AT_ONCE = 40;
  const [BEFORE, EXCERPT] = [50, 200];
  const root = new URL("..", document.currentScript.src);
  const dialog = document.querySelector("dialog.search");
  const [box, status, list, more] = ["input", "output", "ol", ".search-more"].map((part) => dialog.querySelector(part));
  let loading, search;

  // The index is large, so it is loaded only once someone means to search.
  function loadIndex() {
    loading = element("script", { src: new URL("assets/search-index.js", root) });
    loading.onload = () => ((search = matching.searcher(window.searchIndex)), show());
    loading.onerror = () => ((loading = null), (status.value = "The search index did not load. Open the search again."));
    document.head.append(loading);
  }

  function excerpt(text, words) {
    const spans = matching.spans(text, words);
    const start = Math.max(0, (spans[0]?.[0] ?? 0) - BEFORE);
    const parts = [start ? "…" : ""];
    let at = start;
    for (const [from, to] of spans.filter(([from]) => from < start + EXCERPT)) {
      parts.push(text.slice(at, from), element("mark", {}, text.slice(from, to)));
      at = to;
    }
    return [...parts, text.slice(at, start + EXCERPT), text.length > start + EXCERPT ? "…" : ""];
  }

  function listItem({ address, title, anchor, heading, text }, words) {
    const href = new URL(address.split("/").map(encodeURIComponent).join("/"), root);
    if (anchor) Object.assign(href, { hash: anchor, search: new URLSearchParams({ h: box.value }) });
    const section = anchor && heading !== title ? [element("small", {}, heading)] : [];
    const passage = element("p", { dir: "auto" }, ...excerpt(text, words));
    return element("li", {}, element("a", { href }, element("strong", {}, title), ...section, passage));
  }

  function show() {
    if (!search) return;
    const words = matching.wordsOf(box.value);
    const results = words.length ? search(words) : [];
    const found = results.length === 1 ? "1 page matches" : `${results.length} pages match`;
    status.value = !words.length ? "" : results.length ? found : "No page holds all of these words.";
    more.onclick = () => {
      list.append(...results.splice(0, RESULTS_AT_ONCE).map((result) => listItem(result, words)));
      more.hidden = !results.length;
    };
    list.ariaLabel = `Results for ${box.value}`;
    list.replaceChildren();
    more.onclick();
  }

  function open() {
    if (!dialog.open) dialog.showModal();
    box.select();
    if (loading) return;
    status.value = "Loading…";
    loadIndex();
  }

  function markOnPage(words) {
    const ranges = textNodesIn(document.querySelector("article")).flatMap((node) =>
      matching.spans(node.data, words).map(([startOffset, endOffset]) =>
        new StaticRange({ startContainer: node, startOffset, endContainer: node, endOffset })),
    );
    CSS.highlights?.set("found", new Highlight(...ranges));
  }

  let typing;
  box.oninput = () => (clearTimeout(typing), (typing = setTimeout(show, 60)));
  document.querySelector(".search-opener").onclick = open;
  // Back from a result returns to the list.
  list.onclick = () => keepInAddress({ q: box.value });
  dialog.onclose = () => keepInAddress({ q: "" });
  dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
  dialog.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.stopPropagation(); // the theme takes letters for shortcuts
    if (event.isComposing) return;
    const stops = [box, ...list.querySelectorAll("a")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) stops[stops.indexOf(event.target) + step]?.focus();
    else if (event.key === "Enter" && event.target === box) (show(), list.querySelector("a")?.click());
    else if (event.key === "Escape") dialog.close();
    else return;
    event.preventDefault();
  };
  addEventListener("keydown", (event) => {
    const asked = event.ctrlKey || event.metaKey ? event.key === "k" : event.key === "/" && !event.target.matches("input");
    if (asked) (event.preventDefault(), open());
  });

  box.value = fromAddress("q");
  if (box.value) open();
  const marked = matching.wordsOf(fromAddress("h"));
  if (marked.length) markOnPage(marked);
})();

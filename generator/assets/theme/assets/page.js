// What the site's other scripts share. They are no modules, because a page at a file: address may not import.
const element = (tag, properties, ...children) => {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
};

const textNodesIn = (parent) =>
  [parent, ...parent.querySelectorAll("*")].flatMap((each) => [...each.childNodes].filter((node) => node instanceof Text));

const ABSENT = "–";
const collator = new Intl.Collator("en", { numeric: true });
const numberOf = (text) => parseFloat(text.replaceAll(",", ""));

const fromAddress = (key) => new URLSearchParams(location.search).get(key) ?? "";

// Replaces the history's entry, so that Back leaves the page in one step and returns to it as it was.
function keepInAddress(values, anchor) {
  const address = new URL(location);
  for (const [key, value] of Object.entries(values)) {
    if (value) address.searchParams.set(key, value);
    else address.searchParams.delete(key);
  }
  if (anchor) address.hash = anchor;
  history.replaceState(history.state, "", address);
}

// Long names often differ only at their ends, so they wrap between their words and are never cut.
function wrapBetweenWords(label) {
  for (const node of textNodesIn(label)) {
    const words = node.data.split(/(?<=[a-z0-9])(?=[A-Z])|(?<=_)/);
    node.replaceWith(...words.flatMap((word) => [element("wbr"), word]).slice(1));
  }
}

// A card's title breaks between the group and the task before it breaks inside either.
for (const title of document.querySelectorAll("h1")) {
  const parts = title.firstChild instanceof Text ? title.firstChild.data.split(/(?<= \/) /) : [];
  if (parts.length === 2) title.firstChild.replaceWith(parts[0], " ", element("span", { className: "task" }, parts[1]));
}
document.querySelectorAll(".md-nav--primary .md-ellipsis, h1").forEach(wrapBetweenWords);

// A long text shows its start until it is asked for, unless a search led here and its words may lie further down.
const LINES_UNFOLDED = 10;
const isLong = (text) => text.offsetHeight > LINES_UNFOLDED * parseFloat(getComputedStyle(text).lineHeight);
for (const text of fromAddress("h") ? [] : [...document.querySelectorAll("blockquote.text p")].filter(isLong)) {
  const quote = text.parentElement;
  const onclick = ({ target }) => (quote.classList.remove("folded"), target.remove());
  quote.classList.add("folded");
  quote.append(element("button", { type: "button", lang: "en", onclick }, "Show more"));
}

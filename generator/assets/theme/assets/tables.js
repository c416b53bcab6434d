// Arranges and sorts the tables of tasks and groups. Without scripts they are plain tables.
(() => {
  const NEARLY_EMPTY = 0.1;
  const SCORE = /^[01]\.\d{4}/;
  const FIGURE = /^-?[\d,.]+†?( |$)/; // a note may follow it, such as "near ceiling"
  const narrow = matchMedia("(max-width: 60em)");
  const textOf = (cell) => cell?.textContent.trim() || ABSENT;
  const filled = (column) => column.texts.filter((text) => text !== ABSENT);
  const holdsFigures = ({ header }) => header.style.textAlign === "right";

  function columnsOf(table, rows) {
    return [...table.tHead.rows[0].cells].map((header, index) => {
      const cells = rows.map((row) => row.cells[index] ?? row.insertCell());
      return { name: textOf(header), header, cells, texts: cells.map(textOf) };
    });
  }

  // A figure that was measured for a few tasks stays, however few they are.
  function withoutEmpty(columns, share) {
    const isEmpty = (column) => filled(column).length <= (holdsFigures(column) ? 0 : share) * column.cells.length;
    const empty = columns.slice(1).filter(isEmpty);
    for (const { header, cells } of empty) for (const cell of [header, ...cells]) cell.remove();
    return columns.filter((column) => !empty.includes(column));
  }

  // A narrow screen shows the first few columns, and scrolls to the others.
  function putScoresFirstWhenNarrow(columns) {
    const names = columns.filter(({ name }) => ["Task", "Group"].includes(name));
    const scores = columns.filter((column) => filled(column).every((text) => SCORE.test(text)));
    for (const { cells } of names) for (const cell of cells) (cell.classList.add("name"), wrapBetweenWords(cell));
    const arrange = () => {
      for (const { header, cells } of narrow.matches ? new Set([...names, ...scores, ...columns]) : columns) {
        for (const cell of [header, ...cells]) cell.parentElement.append(cell);
      }
    };
    narrow.addEventListener("change", arrange);
    if (narrow.matches) arrange();
  }

  // In the address, `tasks-sort=-Queries` sorts the table under the heading Tasks, descending.
  function addSorting(table, rows, columns, anchor) {
    const key = `${anchor}-sort`;
    const apply = () => {
      const [, minus, name] = fromAddress(key).match(/^(-?)(.*)/);
      const column = columns.find((each) => each.name === name);
      if (!column) return;
      for (const { header } of columns) header.ariaSort = null;
      column.header.ariaSort = minus ? "descending" : "ascending";
      const numeric = filled(column).every((text) => FIGURE.test(text));
      const compare = numeric ? (a, b) => numberOf(a) - numberOf(b) : collator.compare;
      const entries = rows.map((row, index) => [column.texts[index], row]);
      entries.sort(([a], [b]) => (a === ABSENT) - (b === ABSENT) || (minus ? compare(b, a) : compare(a, b)) || 0);
      table.tBodies[0].append(...entries.map(([, row]) => row));
    };
    for (const { name, header } of columns) {
      const onclick = () => {
        keepInAddress({ [key]: header.ariaSort === "ascending" ? `-${name}` : name }, anchor);
        apply();
      };
      header.append(element("button", { type: "button", onclick }, ...header.childNodes));
    }
    return apply;
  }

  let anchor = "table";
  for (const part of document.querySelectorAll("article :is(h1, h2, h3)[id], article table:not([class]):has(thead + tbody)")) {
    if (!(part instanceof HTMLTableElement)) {
      anchor = part.id;
      continue;
    }
    const rows = [...part.tBodies[0].rows];
    const isListing = ["Task", "Group"].includes(textOf(part.tHead.rows[0].cells[0]));
    const columns = withoutEmpty(columnsOf(part, rows), isListing ? NEARLY_EMPTY : 0);
    if (!isListing) continue;
    putScoresFirstWhenNarrow(columns);
    const views = [addSorting(part, rows, columns, anchor)];
    const texts = Object.fromEntries(columns.map((column) => [column.name, column.texts]));
    const frame = part.closest(".md-typeset__scrollwrap") ?? part;
    if (texts.Task && texts.Group) views.push(addTaskFilters(frame, rows, texts, anchor));
    for (const apply of views) (apply(), addEventListener("popstate", apply));
  }
})();

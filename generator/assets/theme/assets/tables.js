// Sorts the tables of tasks and groups, and filters the task table. Without scripts they are plain tables.
(() => {
  const ABSENT = "–";
  const NEARLY_EMPTY = 0.1;
  const SCORE = /^[01]\.\d{4}/;
  const FILTERED_COLUMNS = ["Language", "Group", "Family", "Leader"];
  const SIZES = [
    [1000, "Under 1,000 documents"],
    [5000, "1,000 to 4,999"],
    [10000, "5,000 to 9,999"],
    [Infinity, "10,000 or more"],
  ];
  const narrow = matchMedia("(max-width: 60em)");
  const collator = new Intl.Collator("en", { numeric: true });
  const textOf = (cell) => cell?.textContent.trim() || ABSENT;
  const numberOf = (text) => Number(text.replace(/[,†]/g, ""));
  const filled = (column) => column.texts.filter((text) => text !== ABSENT);

  function columnsOf(table, rows) {
    return [...table.tHead.rows[0].cells].map((header, index) => {
      const cells = rows.map((row) => row.cells[index] ?? row.insertCell());
      return { name: textOf(header), header, cells, texts: cells.map(textOf) };
    });
  }

  function withoutEmpty(columns, share) {
    const empty = columns.slice(1).filter((column) => filled(column).length <= share * column.cells.length);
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
      const numeric = filled(column).every((text) => !Number.isNaN(numberOf(text)));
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

  // `values` holds, for each row, the choices under which it is found.
  function choiceFilter(name, values, order = [...new Set(values.flat())].sort(collator.compare)) {
    const key = name.toLowerCase();
    // A shared address may ask for what is no longer there, and must then show nothing.
    const offered = new Set([...order.filter((value) => values.some((own) => own.includes(value))), fromAddress(key)]);
    const options = [...offered].filter(Boolean).map((value) => new Option(value === ABSENT ? "None" : value, value));
    const control = element("select", { name: key, ariaLabel: name }, new Option("All", ""), ...options);
    return { name, control, accepts: (row) => !control.value || values[row].includes(control.value) };
  }

  function filtersOf(texts) {
    const words = element("input", { type: "search", name: "name", placeholder: "Part of a name" });
    const named = (row) => `${texts.Group[row]}/${texts.Task[row]}`.toLowerCase();
    // A cross-lingual task is found under each of its languages, and under the pair.
    const languagesOf = (text) => (text.includes(" → ") ? [text, ...text.split(" → "), "Cross-lingual"] : [text]);
    const valuesOf = (name) => texts[name].map(name === "Language" ? languagesOf : (text) => [text]);
    const sizeOf = (text) => [SIZES.find(([limit]) => numberOf(text) < limit)?.[1]];
    return [
      { name: "Name", control: words, accepts: (row) => named(row).includes(words.value.trim().toLowerCase()) },
      ...FILTERED_COLUMNS.filter((name) => name in texts).map((name) => choiceFilter(name, valuesOf(name))),
      ...(texts.Documents ? [choiceFilter("Size", texts.Documents.map(sizeOf), SIZES.map(([, label]) => label))] : []),
    ];
  }

  function addFilters(frame, rows, filters, anchor) {
    const tally = element("output");
    const reset = element("button", { type: "button" }, "Reset filters");
    const apply = () => {
      for (const { control } of filters) control.value = fromAddress(control.name);
      rows.forEach((row, index) => (row.hidden = !filters.every((filter) => filter.accepts(index))));
      const shown = rows.filter((row) => !row.hidden).length;
      tally.value = shown ? `${shown} of ${rows.length} tasks` : "No task matches these filters.";
      frame.style.display = shown ? "" : "none";
      reset.hidden = !filters.some(({ control }) => control.value);
    };
    const keep = (valueOf) => {
      keepInAddress(Object.fromEntries(filters.map(({ control }) => [control.name, valueOf(control)])), anchor);
      apply();
    };
    reset.onclick = () => (keep(() => ""), filters[0].control.focus());
    const labels = filters.map(({ name, control }) => element("label", {}, name, control));
    const form = element("form", { className: "task-filters", autocomplete: "off" }, ...labels);
    form.append(element("p", {}, tally, reset));
    form.oninput = () => keep((control) => control.value);
    form.onsubmit = () => false;
    frame.before(form);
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
    if (texts.Task && texts.Group) views.push(addFilters(frame, rows, filtersOf(texts), anchor));
    for (const apply of views) (apply(), addEventListener("popstate", apply));
  }
})();

// Sorts the pages' tables, and filters the task table. Without scripts they are plain tables.
(() => {
  const ABSENT = "–";
  const FILTERED_COLUMNS = ["Language", "Group", "Family", "Leader"];
  const SIZES = [
    [1000, "Under 1,000 documents"],
    [5000, "1,000 to 4,999"],
    [10000, "5,000 to 9,999"],
    [Infinity, "10,000 or more"],
  ];
  const collator = new Intl.Collator("en", { numeric: true });
  const textOf = (cell) => cell.textContent.trim();
  const numberOf = (text) => Number(text.replace(/[,†]/g, ""));
  const element = (tag, properties, ...children) => {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  };

  function sortBy(table, header) {
    const sign = header.ariaSort === "ascending" ? -1 : 1;
    for (const other of header.parentElement.cells) other.ariaSort = null;
    header.ariaSort = sign > 0 ? "ascending" : "descending";
    const entries = [...table.tBodies[0].rows].map((row) => [textOf(row.cells[header.cellIndex]), row]);
    const numeric = entries.every(([text]) => text === ABSENT || !Number.isNaN(numberOf(text)));
    const compare = numeric ? (a, b) => numberOf(a) - numberOf(b) : collator.compare;
    entries.sort(([a], [b]) => (a === ABSENT) - (b === ABSENT) || sign * compare(a, b) || 0);
    table.tBodies[0].append(...entries.map(([, row]) => row));
  }

  function addSorting(table) {
    for (const header of table.tHead.rows[0].cells) {
      const button = element("button", { type: "button", onclick: () => sortBy(table, header) }, ...header.childNodes);
      header.append(button);
    }
  }

  function addFilters(table, headers) {
    const rows = [...table.tBodies[0].rows];
    const cell = (row, name) => textOf(row.cells[headers.indexOf(name)]);
    // A cross-lingual task is found under each of its languages, and under the pair.
    const languagesOf = (text) => (text.includes(" → ") ? [text, ...text.split(" → "), "Cross-lingual"] : [text]);
    const valuesOf = (name) => (row) => (name === "Language" ? languagesOf(cell(row, name)) : [cell(row, name)]);
    const choice = (name, valueOf, order) => {
      const present = [...new Set(rows.flatMap(valueOf))].sort(collator.compare);
      const values = order ? order.filter((value) => present.includes(value)) : present;
      const options = values.map((value) => new Option(value === ABSENT ? "None" : value, value));
      const control = element("select", { name, ariaLabel: name }, new Option("All", ""), ...options);
      return { name, control, accepts: (row) => !control.value || valueOf(row).includes(control.value) };
    };
    const sizeOf = (row) => SIZES.find(([limit]) => numberOf(cell(row, "Documents")) < limit)[1];
    const words = element("input", { type: "search", name: "Name", placeholder: "Part of a name" });
    const named = (row) => `${cell(row, "Group")}/${cell(row, "Task")}`.toLowerCase();
    const filters = [
      { name: "Name", control: words, accepts: (row) => named(row).includes(words.value.trim().toLowerCase()) },
      ...FILTERED_COLUMNS.filter((name) => headers.includes(name)).map((name) => choice(name, valuesOf(name))),
      choice("Size", (row) => [sizeOf(row)], SIZES.map(([, label]) => label)),
    ];
    const tally = element("output", {});
    const apply = () => {
      for (const row of rows) row.hidden = !filters.every((filter) => filter.accepts(row));
      tally.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length} tasks`;
    };
    const labels = filters.map(({ name, control }) => element("label", {}, name, control));
    const form = element("form", { className: "task-filters", oninput: apply, onsubmit: () => false }, ...labels, tally);
    (table.closest(".md-typeset__scrollwrap") ?? table).before(form);
    addEventListener("pageshow", apply); // going back restores the controls
    apply();
  }

  for (const table of document.querySelectorAll("article table:not([class])")) {
    const headers = [...(table.tHead?.rows[0].cells ?? [])].map(textOf);
    if (["Task", "Group", "Documents"].every((name) => headers.includes(name))) addFilters(table, headers);
    if (["Task", "Group"].includes(headers[0])) addSorting(table);
  }
})();

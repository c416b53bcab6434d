// The filters of the task table. Each has a control, whose name is its key in the address, and a test of a row's number.
const addTaskFilters = (() => {
  const CHOICES = ["Language", "Group", "Leader"];
  const SIZES = [
    [1000, "Under 1,000 documents"],
    [5000, "1,000 to 4,999"],
    [10000, "5,000 to 9,999"],
    [Infinity, "10,000 or more"],
  ];
  const [HIDE, WHOLE_WORD] = ["hide", 3];
  const isBox = (control) => control.type === "checkbox";
  const valueOf = (control) => (isBox(control) && !control.checked ? "" : control.value);

  // `values` holds, for each row, the choices under which it is found.
  function choiceFilter(name, values, order = [...new Set(values.flat())].sort(collator.compare)) {
    const key = name.toLowerCase();
    // A shared address may ask for what is no longer there, and must then show nothing.
    const offered = new Set([...order.filter((value) => values.some((own) => own.includes(value))), fromAddress(key)]);
    const options = [...offered].filter(Boolean).map((value) => new Option(value === ABSENT ? "None" : value, value));
    const control = element("select", { name: key, ariaLabel: name }, new Option("All", ""), ...options);
    return { name, control, accepts: (row) => !control.value || values[row].includes(control.value) };
  }

  // Keeps the rows that have every typed word. `has` is given a row's number and a word.
  function wordFilter(name, placeholder, has) {
    const control = element("input", { type: "search", name: name.toLowerCase(), placeholder });
    const words = () => matching.wordsOf(control.value.replace(/[-_]/g, " "));
    return { name, control, accepts: (row) => words().every((word) => has(row, word)) };
  }

  // A language's code or name must be the task's own or a whole word, or else "beir ar" would find every NanoArguAna.
  function nameFilter(texts) {
    const names = texts.Task.map((task, row) => matching.fold(`${texts.Group[row]} ${task}`));
    const languages = names.map((_, row) => matching.fold(texts.Language?.[row] ?? "").match(/\p{L}+/gu) ?? []);
    const known = new Set(languages.flat());
    return wordFilter("Name", "Task or group", (row, word) =>
      known.has(word) ? languages[row].includes(word) || matching.fit(names[row], word) === WHOLE_WORD : names[row].includes(word),
    );
  }

  function limitFilter(limit, headrooms) {
    const control = element("input", { type: "checkbox", name: limit, value: HIDE });
    const accepts = (row) => !control.checked || !headrooms[row].endsWith(`near ${limit}`);
    return { name: `Hide tasks near the ${limit}`, control, accepts };
  }

  function filtersOf(texts) {
    // A cross-lingual task is found under each of its languages, and under the pair.
    const languagesOf = (text) => (text.includes(" → ") ? [text, ...text.split(" → "), "Cross-lingual"] : [text]);
    const valuesOf = (name) => texts[name].map(name === "Language" ? languagesOf : (text) => [text]);
    const sizeOf = (text) => [SIZES.find(([limit]) => numberOf(text) < limit)?.[1]];
    const families = texts.Family?.map(matching.fold);
    return [
      nameFilter(texts),
      ...(families ? [wordFilter("Family", "Words, such as legal", (row, word) => families[row].includes(word))] : []),
      ...CHOICES.filter((name) => name in texts).map((name) => choiceFilter(name, valuesOf(name))),
      ...(texts.Documents ? [choiceFilter("Size", texts.Documents.map(sizeOf), SIZES.map(([, label]) => label))] : []),
      ...(texts.Headroom ? ["ceiling", "floor"].map((limit) => limitFilter(limit, texts.Headroom)) : []),
    ];
  }

  // `texts` has each column's cells by its name. Returns the function that shows what the address asks for.
  return (frame, rows, texts, anchor) => {
    const filters = filtersOf(texts);
    const tally = element("output");
    const reset = element("button", { type: "button" }, "Reset filters");
    const apply = () => {
      for (const { control } of filters) {
        if (isBox(control)) control.checked = fromAddress(control.name) === HIDE;
        else control.value = fromAddress(control.name);
      }
      rows.forEach((row, index) => (row.hidden = !filters.every((filter) => filter.accepts(index))));
      const shown = rows.filter((row) => !row.hidden).length;
      tally.value = shown ? `${shown} of ${rows.length} tasks` : "No task matches these filters.";
      frame.style.display = shown ? "" : "none";
      reset.hidden = !filters.some(({ control }) => valueOf(control));
    };
    const keep = (read) => {
      keepInAddress(Object.fromEntries(filters.map(({ control }) => [control.name, read(control)])), anchor);
      apply();
    };
    reset.onclick = () => (keep(() => ""), filters[0].control.focus());
    const fields = filters.flatMap(({ name, control }) => (isBox(control) ? [] : element("label", {}, name, control)));
    const boxes = filters.flatMap(({ name, control }) => (isBox(control) ? element("label", {}, control, name) : []));
    const form = element("form", { className: "task-filters", autocomplete: "off" }, ...fields);
    form.append(element("p", {}, ...boxes, tally, reset));
    form.oninput = () => keep(valueOf);
    form.onsubmit = () => false;
    frame.before(form);
    return apply;
  };
})();

// Which pages a query finds, and in what order. A word matches anywhere, since many scripts put no space around it.
const matching = (() => {
  // Accents, Hebrew and Arabic vowel signs, and invisible marks. Thai and Indic marks are letters, and stay.
  const IGNORED = /[\u0300-\u036f\u0591-\u05bd\u0640\u064b-\u065f\u0670\p{Cf}]/gu;
  const VARIANTS = { ي: "ی", ك: "ک", ς: "σ", ß: "ss", "’": "'" };
  const VARIANT = new RegExp(`[${Object.keys(VARIANTS).join("")}]`, "g");
  const LETTER = /[\p{L}\p{N}]/u;
  // A card opens with its description and a glance at it, which say what it is. The rest only mentions things.
  const OPENING_SECTIONS = 2;
  // A page found by its name shows its first text of so many characters that no such share of the pages repeats.
  const [SENTENCE, COMMON] = [50, 0.05];
  const WEIGHTS = { name: 40, phrase: 30, title: 10, opening: 4, rest: 1 };

  const fold = (text) =>
    text.normalize("NFKD").toLowerCase().replace(IGNORED, "").replace(VARIANT, (letter) => VARIANTS[letter]).normalize();

  const wordsOf = (query) => fold(query).split(/[\s/,;?"“”،؟、。]+/).filter(Boolean);

  // 0 where the word is absent, 1 inside another, 2 at the start of one, 3 on its own.
  function fit(text, word) {
    let best = 0;
    for (let at = text.indexOf(word); at >= 0 && best < 3; at = text.indexOf(word, at + 1)) {
      best = Math.max(best, LETTER.test(text[at - 1] ?? "") ? 1 : LETTER.test(text[at + word.length] ?? "") ? 2 : 3);
    }
    return best;
  }

  // Where the words stand in the text as it is written: [start, end] pairs, in order.
  function spans(text, words) {
    const letters = [...text.matchAll(/\P{M}\p{M}*/gu)].map((found) => ({
      folded: fold(found[0]),
      start: found.index,
      end: found.index + found[0].length,
    }));
    const sources = letters.flatMap((letter) => Array(letter.folded.length).fill(letter));
    const pattern = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|");
    const found = letters.map((letter) => letter.folded).join("").matchAll(new RegExp(pattern, "g"));
    return [...found].map(({ 0: word, index }) => [sources[index].start, sources[index + word.length - 1].end]);
  }

  // Returns a function from words to results: the pages that hold them all, each with its best passage.
  function searcher({ pages, texts }) {
    const folded = texts.map(fold);
    const uses = texts.map(() => 0);
    for (const number of pages.flatMap((page) => page.sections.flatMap(([, , numbers]) => numbers))) uses[number] += 1;
    const describes = ({ number }) => texts[number].length >= SENTENCE && uses[number] <= 1 + COMMON * pages.length;
    const entries = pages.map((page) => ({
      page,
      names: fold(page.address).replace(/(\/index)?\.html$/, "").split("/"),
      title: fold(page.title),
      passages: page.sections.flatMap(([anchor, heading, numbers], place) =>
        numbers.map((number) => ({ anchor, heading, number, weight: WEIGHTS[place < OPENING_SECTIONS ? "opening" : "rest"] })),
      ),
    }));

    function resultOf({ page, names, title, passages }, words, fits, phrased) {
      const scores = words.map((word) => Math.max(WEIGHTS.name * names.includes(word), WEIGHTS.title * fit(title, word)));
      const unnamed = words.flatMap((_, index) => (scores[index] ? [] : index));
      let best = { ...passages.find(describes), anchor: "", score: 0 };
      for (const passage of passages) {
        let score = WEIGHTS.phrase * phrased[passage.number];
        for (const index of unnamed) {
          const own = fits[index][passage.number];
          scores[index] = Math.max(scores[index], own * passage.weight);
          score += own && 1 + (own * passage.weight) / 100; // the passage with most of the words wins
        }
        if (score > best.score) best = { ...passage, score };
      }
      if (scores.includes(0)) return [];
      const isAskedByName = names.every((name) => words.includes(name));
      const score = scores.reduce((sum, own) => sum + own, best.score + WEIGHTS.name * isAskedByName);
      return { ...page, anchor: best.anchor, heading: best.heading, text: texts[best.number] ?? "", score };
    }

    return (words) => {
      const fits = words.map((word) => folded.map((text) => fit(text, word)));
      const phrase = words.join(" ");
      const phrased = folded.map((text) => words.length > 1 && text.includes(phrase));
      return entries.flatMap((entry) => resultOf(entry, words, fits, phrased)).sort((a, b) => b.score - a.score);
    };
  }

  return { fold, wordsOf, fit, spans, searcher };
})();

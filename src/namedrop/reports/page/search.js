// Which names fit a search, and how well.

// The signs that tell "$5" from "5%" and "C++" from "C" are kept. That of a ticker, as in "$AAPL", is not.
function foldedWords(text) {
  const plain = text.normalize("NFKD").toLowerCase().replace(/\p{M}|\$(?=\p{L})/gu, "");
  return plain.match(/[\p{L}\p{N}\p{So}\p{Sc}%+]+/gu) ?? [];
}

// Made at the first search, since most readers never search.
function searchKeys(item) {
  const spellings = [item.name, ...(item.detail?.spellings ?? []).map(([text]) => text)].map(foldedWords);
  const wholes = spellings.map((words) => words.join(""));
  return { wholes, words: [...spellings.flat(), ...wholes, `${item.year ?? ""}`] };
}

// The names that fit, the closest first. Those that fit equally well keep their order.
function searched(items, typed) {
  const words = foldedWords(typed);
  const whole = words.join("");
  const tests = [
    ({ name }) => name === typed,
    ({ keys, year }) => whole && [keys.wholes[0], keys.wholes[0] + (year ?? "")].includes(whole),
    ({ keys, id }) => id?.toLowerCase() === typed.toLowerCase() || (whole && keys.wholes.includes(whole)),
    ({ keys }) => whole && words.every((word) => keys.words.some((each) => each.startsWith(word))),
    ({ keys, name }) => (whole ? keys.wholes.some((each) => each.includes(whole)) : name.includes(typed)),
  ];
  const tiers = tests.map(() => []);
  for (const item of items) {
    item.keys ??= searchKeys(item);
    tiers[tests.findIndex((fits) => fits(item))]?.push(item);
  }
  return tiers.flat();
}

// One line here is needlessly slow. Profile the file,
// mend that line, then Profile Again and Compare.
const wordOf = (n) => `w${(n * 7919) % 5003}`;
const list = (length, make) => Array.from({ length }, make);

const stopWords = list(60, (_, n) => wordOf(n));
const text = list(50_000, (_, n) => wordOf(n)).join(' ');

function countWords(text) {
  const counts = new Map();
  for (const word of text.split(' ')) {
    if (!stopWords.includes(word)) {
      counts.set(word, (counts.get(word) ?? 0) + 1);
    }
  }
  return counts;
}

function mostCommon(counts) {
  const entries = [...counts];
  entries.sort((a, b) => b[1] - a[1]);
  return entries[0][0];
}

let winner;
for (let round = 0; round < 200; round++) {
  winner = mostCommon(countWords(text));
}
console.log(winner);

// Search: every term must begin a word, whatever its case and accents. "Several words" in quotes are one term.

const plainLetters = new Map();

/** As long as the text, so that a match's offsets hold in both. */
function fold(text) {
  const plain = text.replace(/[\u00c0-\u024f\u0370-\u04ff\u1e00-\u1fff\u2018\u2019]/g, (letter) => {
    if (!plainLetters.has(letter)) plainLetters.set(letter, "‘’".includes(letter) ? "'" : letter.normalize("NFD")[0]);
    return plainLetters.get(letter);
  });
  return plain.toLowerCase().replaceAll("ς", "σ");
}

function termsOf(query) {
  const found = fold(query.normalize()).matchAll(/["“]([^"”]*)["”]?|\S+/g);
  return [...new Set([...found].map((match) => (match[1] ?? match[0]).trim()).filter(Boolean))];
}

// Latin letters and digits only, since some scripts have no spaces between their words.
const isWordCode = (code) => (code >= 97 && code <= 122) || (code >= 48 && code <= 57);

function find(folded, term, from = 0) {
  const startsAWord = isWordCode(term.charCodeAt(0));
  let at = folded.indexOf(term, from);
  while (at > 0 && startsAWord && isWordCode(folded.charCodeAt(at - 1))) at = folded.indexOf(term, at + 1);
  return at;
}

class Index {
  static #MOST_REMEMBERED = 64;
  #hits = new Map();

  constructor(texts) {
    this.texts = texts.map((parts) => fold(present(parts).join(" ")));
  }

  /** A flag for each text. A term that grew by a letter is only looked for where it was found before. */
  having(term) {
    if (!this.#hits.has(term)) {
      const before = this.#hits.get(term.slice(0, -1));
      const hits = new Uint8Array(this.texts.length);
      this.texts.forEach((text, place) => (hits[place] = (!before || before[place]) && find(text, term) >= 0));
      if (this.#hits.size >= Index.#MOST_REMEMBERED) this.#hits.delete(this.#hits.keys().next().value);
      this.#hits.set(term, hits);
    }
    return this.#hits.get(term);
  }
}

/** The text as nodes, with the terms marked. */
function marked(text, terms) {
  const folded = terms.length ? fold(text) : "";
  const ranges = [];
  for (const term of terms) {
    for (let at = find(folded, term); at >= 0; at = find(folded, term, at + term.length)) {
      ranges.push([at, at + term.length]);
    }
  }
  const nodes = [];
  let done = 0;
  for (const [start, end] of ranges.sort((a, b) => a[0] - b[0])) {
    if (end <= done) continue;
    nodes.push(text.slice(done, start), element("mark", null, text.slice(Math.max(start, done), end)));
    done = end;
  }
  return [...nodes, text.slice(done)];
}

const isSentence = ([form]) => form !== "heading" && form !== "verbatim";

/** The first passage of these threads that holds the term, shaped like a card's quote. */
function mention(threads, term) {
  const BEFORE = 80;
  const AFTER = 160;
  for (const thread of threads) {
    for (const post of thread.posts ?? []) {
      let sentences = 0;
      for (const piece of post.pieces ?? []) {
        const [, text] = piece;
        const first = sentences;
        sentences += isSentence(piece);
        const at = find(fold(text), term);
        if (at < 0) continue;
        const passage = text.slice(Math.max(0, at - BEFORE), at + AFTER);
        return {
          name: "Match",
          text: `${at > BEFORE ? "…" : ""}${passage}${at + AFTER < text.length ? "…" : ""}`,
          thread: thread.place,
          at: [post.part, first, sentences],
          source: post.part ? present([post.author, post.day]).join(", ") : null,
          url: post.url,
        };
      }
    }
  }
  return null;
}

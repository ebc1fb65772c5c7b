// Search: every term must begin a word, whatever its case, accents and width.
// "Several words" in quotes are one term.

const plainLetters = new Map([..."‘’"].map((quote) => [quote, "'"]));
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const PARTICLE = /^\p{sc=Hiragana}$/u;

/** As long as the text, so that a match's offsets hold in both. */
function fold(text) {
  const plain = text.replace(/[\u00c0-\u024f\u0370-\u04ff\u1e00-\u1fff\u2018\u2019\uff01-\uff5e]/g, (letter) => {
    if (!plainLetters.has(letter)) plainLetters.set(letter, letter.normalize(letter > "\uff00" ? "NFKD" : "NFD")[0]);
    return plainLetters.get(letter);
  });
  return plain.toLowerCase().replaceAll("ς", "σ");
}

function termsOf(query) {
  const found = [...fold(query.normalize()).matchAll(/["“「]([^"”」]*)["”」]?|\S+/g)];
  return [...new Set(found.flatMap(([run, phrase]) => phrase?.trim() ?? wordsIn(run)).filter(Boolean))];
}

/** In scripts without spaces, the browser's dictionary parts the words. */
function wordsIn(run) {
  if (!UNSPACED.test(run)) return run;
  const segments = [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(run)];
  const words = segments.filter((own) => own.isWordLike && !PARTICLE.test(own.segment)).map((own) => own.segment);
  return words.length ? words : run;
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
  #texts = null;

  constructor(items, wordsOf) {
    Object.assign(this, { items, wordsOf });
  }

  /** Made when first needed, so that the page opens sooner. */
  get texts() {
    return (this.#texts ??= this.items.map((item) => fold(present(this.wordsOf(item)).join(" "))));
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

/** Where a search finds a thread, besides its title: each passage shaped like a card's quote. */
function* passagesOf(thread) {
  for (const label of thread.labels ?? []) yield { name: "Label", text: label, thread: thread.place };
  for (const post of thread.posts ?? []) {
    const source = post.part ? present([post.author, post.day]).join(", ") : null;
    const passage = (name, text, ...range) => ({ name, text, thread: thread.place, at: [post.part, ...range] });
    let sentences = 0;
    for (const piece of post.pieces ?? []) {
      yield { ...passage("Match", piece[1], sentences, (sentences += isSentence(piece))), source, url: post.url };
    }
    if (post.author) yield passage("Author", post.author, 0, 0);
  }
}

/** The first passage of these threads that holds the term. */
function mention(threads, term) {
  const [BEFORE, AFTER] = [80, 160];
  for (const thread of threads) {
    for (const { text, ...passage } of passagesOf(thread)) {
      const at = find(fold(text), term);
      if (at < 0) continue;
      const near = text.slice(Math.max(0, at - BEFORE), at + AFTER).replace(/\p{Surrogate}/gu, "");
      return { ...passage, text: `${at > BEFORE ? "…" : ""}${near}${at + AFTER < text.length ? "…" : ""}` };
    }
  }
  return null;
}

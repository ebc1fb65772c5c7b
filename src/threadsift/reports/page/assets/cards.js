// A request's card, and a thread's row.

const HUES_OF_SECTIONS = {
  ...{ Ask: "ask", Expected: "ask", Why: "why", Status: "status", Offer: "status" },
  ...{ Problem: "problem", Reproduce: "problem", Finding: "problem", Workaround: "remedy", Proposal: "remedy" },
};
const FOLDED_NOUNS = {
  Workaround: ["workaround"],
  Offer: ["offer to help", "offers to help"],
  Example: ["example"],
  Today: ["note on today", "notes on today"],
  "Asks too": ["comment that asks too", "comments that ask too"],
  Same: ["more thread"],
};
const KIND_OF_ONE = { feature: "Feature request", bug: "Bug", question: "Question", no_ask: "Feedback with no ask" };
const MOST_SAME_SHOWN = 4;

/** A name, and words that lead to their place in the thread. The name is the keyboard's way there. */
function row(name, target, words, ...rest) {
  const go = (event) => read(target.thread, { at: target.at, from: event.target.closest(".rows > *") });
  const goUnlessSelecting = (event) => getSelection().isCollapsed && go(event);
  return [
    element(`button.name.${HUES_OF_SECTIONS[name] ?? "context"}`, { title: "Show in the thread", onclick: go }, name),
    element("div", { dir: "auto" }, element("span.words", { onclick: goUnlessSelecting }, words), rest),
  ];
}

function quoteRow(quote) {
  return row(
    quote.name,
    quote,
    marked(quote.text, terms),
    quote.source && [" ", element("small", null, outward(quote.url, quote.source))],
    quote.items &&
      element(
        "ul",
        null,
        quote.items.map((item) => element("li", null, marked(item, terms))),
      ),
    quote.code && element("pre", null, marked(quote.code.join("\n"), terms)),
    quote.cut && element("small", null, "…and more in the thread"),
  );
}

function memberRow(name, member) {
  const note = element("small", null, outward(member.url, threads[member.thread].name), ` · similarity ${member.note}`);
  return row(name, member, marked(member.title, terms), " ", note);
}

const rows = (...own) => (present(own).length ? element("div.rows", null, own) : null);

const reference = (url, { name }) => element("span.reference", { title: name }, outward(url, name));

function heading(item) {
  const onclick = (event) => read(item.thread, { at: item.at, from: event.currentTarget });
  return element("h3", { dir: "auto" }, element("button", { onclick }, marked(item.title, terms)));
}

/** Where the search found a term that the card does not show. */
function matchRow(item, shown) {
  const visible = terms.length ? fold(present(shown).join(" ")) : "";
  const unseen = terms.find((term) => find(visible, term) < 0);
  const quote =
    unseen &&
    mention(
      item.searched.map((place) => threads[place]),
      unseen,
    );
  return quote && quoteRow(quote);
}

function requestCard(request) {
  const { quotes = [], voices = [], same = [], related = [], ask } = request;
  const shown = [...(ask?.items || ask?.code ? [ask] : []), ...quotes.filter((quote) => !quote.folded)];
  const figure = (count, noun) => element("span", null, element("b", null, number(count)), ` ${noun}`);
  return element(
    `article.card.request${ask ? ".sentence" : ""}`,
    null,
    element(
      "header",
      null,
      element("span.rank", { title: "Rank by demand" }, number(request.rank)),
      heading(request),
      element(
        "div.demand",
        null,
        figure(request.people, "asking"),
        " ",
        request.reactions != null && figure(request.reactions, plural(request.reactions, "reaction")),
      ),
      facts(
        reference(request.url, threads[request.thread]),
        badges(request.notes),
        request.threads > 1 && counted(request.threads, "thread"),
        request.participants > 0 && counted(request.participants, "participant"),
        request.latest && `last asked ${request.latest}`,
        request.found,
      ),
    ),
    rows(
      shown.map(quoteRow),
      same.slice(0, MOST_SAME_SHOWN).map((member) => memberRow("Same", member)),
      related.map((member) => memberRow("Related", member)),
      matchRow(request, [request.title, shown.map((quote) => quote.text), same.map((member) => member.title)]),
    ),
    foldedRows([...quotes.filter((quote) => quote.folded), ...voices], same.slice(MOST_SAME_SHOWN)),
  );
}

function foldedRows(quotes, same) {
  const counts = tally([...quotes.map((quote) => quote.name), ...same.map(() => "Same")]);
  if (!counts.size) return null;
  const names = Object.keys(FOLDED_NOUNS).filter((name) => counts.has(name));
  const summary = names.map((name) => counted(counts.get(name), ...FOLDED_NOUNS[name])).join(", ");
  const details = element("details", null, element("summary", null, summary));
  const draw = () => {
    if (details.childElementCount > 1) return;
    details.append(
      rows(
        quotes.map(quoteRow),
        same.map((member) => memberRow("Same", member)),
      ),
    );
  };
  details.addEventListener("click", draw);
  details.open = ["workaround", "offer"].includes(view.having);
  if (details.open) draw();
  return details;
}

function threadFacts(thread) {
  return facts(
    reference(thread.url, thread),
    badges(thread.notes),
    present([KIND_OF_ONE[thread.kind] ?? kindNames[thread.kind], thread.reason]).join(": "),
    thread.reactions > 0 && counted(thread.reactions, "reaction"),
    thread.comments > 0 && counted(thread.comments, "comment"),
    thread.day,
    thread.labels && `labelled ${thread.labels.join(", ")}`,
  );
}

function threadCard(thread) {
  return element(
    "article.card.thread",
    null,
    heading(thread),
    threadFacts(thread),
    rows(matchRow(thread, [thread.title])),
  );
}

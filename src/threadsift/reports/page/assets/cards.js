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
  const go = (event) => visit(target, event.target.closest(".rows > *"));
  const goUnlessSelecting = (event) => getSelection().isCollapsed && go(event);
  return [
    element(`button.name.${HUES_OF_SECTIONS[name] ?? "context"}`, { title: "Show in the thread", onclick: go }, name),
    element("div", written(target), element("span.words", { onclick: goUnlessSelecting }, words), rest),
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
  const note = element("small", null, reference(member), ` · similarity ${member.note}`);
  return row(name, member, marked(member.title, terms), " ", note);
}

const rows = (...own) => (present(own).length ? element("div.rows", null, own) : null);

/** A long name of a source gives way to the thread's own. */
function reference({ url, thread, address }) {
  const { source, name } = threads[thread];
  const parts = [source && element("span.source", null, source), element("span.number", null, name)];
  const ask = address && element("span", { title: "The address of this ask, for threadsift mark" }, `:${address}`);
  return element("span.reference", { title: present([source, name]).join(" ") }, outward(url, parts), ask);
}

function heading(item) {
  const onclick = (event) => visit(item, event.currentTarget);
  return element("h3", written(item), element("button", { onclick }, marked(item.title, terms)));
}

function demandOf({ weight, people, sum }) {
  return element(
    weight > people ? "div.demand.summed" : "div.demand",
    { title: "Demand, which decides the rank" },
    element("b", null, number(weight)),
    " ",
    sum,
  );
}

/** Its theme and topic, each a way to the others in it. */
function trail({ theme, topic }) {
  const step = (name, wanted) => element("button", { dir: "auto", onclick: () => enter(wanted) }, name);
  const steps = present([
    theme && !view.theme && step(theme, { theme }),
    topic && !view.topic && step(topic, { theme: theme ?? "", topic }),
  ]);
  return steps.length > 0 && element("span.trail", null, steps);
}

/** Where the search found a term that the card does not show. */
function matchRow(item, shown) {
  const visible = terms.length ? fold(present(shown).join(" ")) : "";
  const unseen = terms.find((term) => find(visible, term) < 0);
  const own = [item, ...(item.same ?? [])].map((member) => threads[member.thread]);
  const quote = unseen && mention(own, unseen);
  return quote && quoteRow(quote);
}

function requestCard(request) {
  const { quotes = [], voices = [], same = [], related = [], ask } = request;
  const shown = [...(ask?.items || ask?.code ? [ask] : []), ...quotes.filter((quote) => !quote.folded)];
  const sameShown = same.slice(0, MOST_SAME_SHOWN);
  return element(
    `article.card.request${ask ? ".sentence" : ""}`,
    null,
    element(
      "header",
      null,
      element("span.rank", { title: "Rank by demand" }, number(request.rank)),
      heading(request),
      demandOf(request),
      facts(
        reference(request),
        badges(request.notes),
        request.threads > 1 && counted(request.threads, "thread"),
        request.participants > 0 && counted(request.participants, "participant"),
        request.latest && `last ${request.list ? "asked" : "reported"} ${request.latest}`,
        request.found,
        trail(request),
      ),
    ),
    rows(
      shown.map(quoteRow),
      sameShown.map((member) => memberRow("Same", member)),
      related.map((member) => memberRow("Related", member)),
      matchRow(request, [request.title, shown.map(wordsOfQuote), sameShown.map((member) => member.title)]),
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
  details.open = isPrinting || ["workaround", "offer"].includes(view.having);
  if (details.open) draw();
  return details;
}

function threadFacts(thread) {
  return facts(
    reference(thread),
    badges(thread.notes),
    present([KIND_OF_ONE[thread.kind] ?? kindNames[thread.kind], thread.reason]).join(": "),
    thread.reactions > 0 && counted(thread.reactions, "vote"),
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

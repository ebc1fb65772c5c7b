// What is asked for (the list, the search and the filters), and the results that it leaves.

const LISTS = {
  requests: { tab: "Requests", chart: "Requests", noun: "request" },
  buried: {
    tab: "Buried",
    chart: "Buried requests",
    noun: "request",
    lede: "Asks that no label filter finds: made in a comment or a review, or labelled as a bug or a question.",
  },
  team: {
    tab: "Team",
    chart: "Team tasks",
    noun: "task",
    lede: "The team's own tasks, which no user has asked for yet.",
  },
  threads: { tab: "All threads", chart: "Threads", noun: "thread" },
};
const LEDES_OF_KINDS = {
  feature: "The threads behind the requests and the team's tasks. Several can make one request.",
  other: "Chores, announcements and the like.",
  doubtful: "Labelled as bugs or questions. The model takes them for requests, but not surely enough to list them.",
  no_ask: "Feedback in which no sentence asks for anything. Most of it is praise.",
  not_judged: "The model would not judge these threads. Each gives the reason.",
};
const quoting = (name) => (request) => request.quotes?.some((quote) => quote.name === name);
const HAVING = {
  workaround: quoting("Workaround"),
  offer: quoting("Offer"),
  status: quoting("Status"),
  silence: (request) => !quoting("Status")(request),
  several: (request) => request.threads > 1,
};
const ORDERS = {
  "": (item) => (item.people ?? 0) + (item.reactions ?? 0),
  people: (item) => item.people ?? 0,
  discussion: (item) => item.comments ?? item.people + item.participants,
  latest: (item) => Date.parse(item.latest ?? item.day) || -Number.MAX_VALUE,
};
const FILTERS = ["state", "having", "kind", "project"];
const START = { list: "requests", query: "", state: "", having: "", kind: "", project: "", period: "", order: "" };
const BATCH = 25;
const BATCH_WHILE_TYPING = 8;
const PAUSE_MS = 200;

const view = { ...START };
let terms = [];
let results = [];
let drawn = 0;
let settling = null;

/** The items of a list that pass all but the period: first those that match themselves, then by their threads' text. */
function matching(name) {
  const isThreads = name === "threads";
  const hits = terms.map((term) => [indexes[name].having(term), fullText.having(term)]);
  const [direct, indirect] = [[], []];
  lists[name].forEach((item, place) => {
    if (view.state && Boolean(item.closed) !== (view.state === "closed")) return;
    if (view.project && threads[item.thread].project !== view.project) return;
    if (isThreads ? view.kind && item.kind !== view.kind : view.having && !HAVING[view.having](item)) return;
    item.isIndirect = !hits.every(([own]) => own[place]);
    if (!item.isIndirect) direct.push(item);
    else if (hits.every(([own, text]) => own[place] || item.searched.some((at) => text[at]))) indirect.push(item);
  });
  return [...direct, ...indirect];
}

const deskTop = () => document.querySelector(".desk").getBoundingClientRect().top;

function change(wanted) {
  Object.assign(view, wanted);
  if (view.list === "threads" && view.order === "people") view.order = "";
  terms = termsOf(view.query);
  const inPeriod = (items) => (view.period ? items.filter((item) => item.period === Number(view.period)) : items);
  const matches = Object.fromEntries(listNames.map((name) => [name, matching(name)]));
  const counts = Object.fromEntries(listNames.map((name) => [name, inPeriod(matches[name]).length]));
  const key = ORDERS[view.order];
  const keyed = inPeriod(matches[view.list]).map((item) => ({ item, group: groupOf(item), key: key(item) }));
  results = keyed.sort((a, b) => a.group - b.group || b.key - a.key).map(({ item }) => item);

  drawControls(counts);
  drawKinds();
  drawTimeline(matches[view.list]);
  drawn = 0;
  const lede = view.list === "threads" ? LEDES_OF_KINDS[view.kind] : LISTS[view.list].lede;
  fill(byId("results"), lede && element("p.lede", null, lede), !results.length && nothingFound(counts));
  const isTyping = Object.keys(wanted).join() === "query";
  drawMore(isTyping ? BATCH_WHILE_TYPING : BATCH);
  if (deskTop() < 0) scrollBy(0, deskTop());
  // The further cards, the reader and the address wait for a pause in the typing.
  clearTimeout(settling);
  if (isTyping) settling = setTimeout(settle, PAUSE_MS);
  else settle();
}

function settle() {
  if (drawn < BATCH) drawMore(BATCH - drawn);
  const changed = new URLSearchParams(Object.entries(view).filter(([name, value]) => value !== START[name]));
  if (location.hash.slice(1) !== String(changed)) history.replaceState(null, "", `#${changed}`);
  if (!hasRoomBeside.matches || byId("results").querySelector("[aria-current]")) return;
  if (results.length) preview(byId("results").querySelector(".card"));
  else reader.removeAttribute("open");
}

function preview(card) {
  cameFrom = card;
  markCurrent(card);
  read(card.item.thread, { at: card.item.at });
}

const GROUPS = [null, "Closed", "Only in the thread's text"];

function groupOf(item) {
  if (item.isIndirect) return 2;
  return item.closed && view.list !== "threads" && view.state !== "closed" ? 1 : 0;
}

/** Returns the first card that it added. */
function drawMore(count = BATCH) {
  const cards = results.slice(drawn, drawn + count).map((item) => {
    const group = groupOf(item);
    if (group !== (drawn ? groupOf(results[drawn - 1]) : 0)) byId("results").append(element("h2", null, GROUPS[group]));
    drawn += 1;
    const card = Object.assign(view.list === "threads" ? threadCard(item) : requestCard(item), { item });
    return byId("results").appendChild(card);
  });
  byId("more").hidden = drawn === results.length;
  byId("more").textContent = `Show more (${number(results.length - drawn)} left)`;
  return cards[0];
}

function drawControls(counts) {
  const isThreads = view.list === "threads";
  const tabs = listNames.map((list) =>
    element(
      "button",
      { "aria-current": list === view.list, onclick: () => change({ list }) },
      `${LISTS[list].tab} `,
      element("span", null, number(counts[list])),
    ),
  );
  refill(byId("tabs"), tabs);
  for (const name of ["query", "order", ...FILTERS]) if (byId(name).value !== view[name]) byId(name).value = view[name];
  for (const name of FILTERS) byId(name).classList.toggle("set", Boolean(view[name]));
  byId("having").hidden = byId("order").querySelector("[value=people]").disabled = isThreads;
  byId("kind").hidden = !isThreads;
  byId("period").hidden = !view.period;
  byId("period").textContent = view.period && `${periods.all[view.period].name} ×`;
  byId("clear").hidden = !["query", "period", ...FILTERS].some((name) => view[name]);
  const total = lists[view.list].length;
  byId("count").value =
    `${results.length < total ? `${number(results.length)} of ` : ""}${counted(total, LISTS[view.list].noun)}`;
}

function nothingFound(counts) {
  const elsewhere = listNames
    .filter((list) => counts[list])
    .map((list) =>
      element("button.control", { onclick: () => change({ list }) }, `${LISTS[list].tab}: ${number(counts[list])}`),
    );
  const { noun } = LISTS[view.list];
  const said = lists[view.list].length ? `No ${noun} in this list matches.` : `There are no ${noun}s in this list.`;
  return element("div.empty", null, element("p", null, said), elsewhere);
}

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
  bugs: {
    tab: "Bugs",
    chart: "Bugs",
    noun: "bug",
    lede: "The bugs that are not closed, and that somebody besides the reporter has or voted for.",
  },
  pairs: {
    tab: "Likely pairs",
    noun: "pair",
    lede: "These may be one request. Copy a command and run it, and every later digest keeps your answer.",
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
const ORDERS = {
  "": (item) => item.chance ?? item.weight ?? item.reactions ?? 0,
  people: (item) => item.people ?? 0,
  discussion: (item) => item.comments ?? item.people + item.participants,
  latest: (item) => Date.parse(item.latest ?? item.day) || -Number.MAX_VALUE,
};
const MENUS = ["state", "theme", "having", "kind", "source"];
const FILTERS = ["query", ...MENUS, "topic", "period"];
const START = {
  list: "requests",
  ...Object.fromEntries([...FILTERS, "order", "thread", "at"].map((name) => [name, ""])),
};
const BATCH = 25;
const BATCH_WHILE_TYPING = 8;
const PAUSE_MS = 200;

const view = { ...START };
let terms = [];
let results = [];
let drawn = 0;
let settling = null;

const stateOf = ({ closed }) => (closed == null ? "none" : closed ? "closed" : "open");

/** A theme or a topic is shown whole, with its buried requests and the team's. */
const itemsOf = (name) => (name === "requests" && (view.theme || view.topic) ? requests : lists[name]);

/** Whether a menu or a chip has any say in a list. */
function bearsOn(filter, list) {
  if (filter === "kind") return list === "threads";
  if (filter === "having") return list !== "threads" && list !== "bugs";
  return list !== "pairs" || (filter !== "period" && filter !== "order");
}

/** The items of a list that pass all but the period. One that matches only by its threads' text `isIndirect`. */
function matching(name) {
  const wanted = (filter) => bearsOn(filter, name) && view[filter];
  const [state, theme, topic, having, kind, source] = ["state", "theme", "topic", "having", "kind", "source"].map(
    wanted,
  );
  const index = indexes[name] ?? indexes.requests;
  const hits = terms.map((term) => [index.having(term), indexes.texts.having(term)]);
  const passes = (item) => {
    if ((state && stateOf(item) !== state) || (theme && item.theme !== theme) || (topic && item.topic !== topic))
      return;
    if ((having && !item.has.includes(having)) || (kind && item.kind !== kind)) return;
    if (source && !membersOf(item).some((member) => threads[member.thread].source === source)) return;
    item.isIndirect = !hits.every(([own]) => own[item.place]);
    return hits.every(([own, text]) => own[item.place] || item.searched.some((at) => text[at]));
  };
  return itemsOf(name).filter(name === "pairs" ? (pair) => pair.sides.some(passes) : passes);
}

const deskTop = () => document.querySelector(".desk").getBoundingClientRect().top;

/** Leaves the view that was, for another, and brings its results into sight. */
function enter(wanted) {
  change({ ...START, ...wanted });
  scrollBy(0, deskTop());
  byId("tabs").querySelector("[aria-current=true]").focus({ preventScroll: true });
}

/** What the user does with the controls. The further cards, the reader and the address wait for a pause in typing. */
function change(wanted) {
  const isTyping = Object.keys(wanted).join() === "query";
  Object.assign(view, { thread: "", at: "" }, wanted);
  draw(isTyping ? BATCH_WHILE_TYPING : BATCH);
  if (deskTop() < 0) scrollBy(0, deskTop());
  const settle = () => {
    if (drawn < BATCH) drawMore(BATCH - drawn);
    remember({ isStep: !isTyping });
    drawReader();
  };
  clearTimeout(settling);
  if (isTyping) settling = setTimeout(settle, PAUSE_MS);
  else settle();
}

function draw(count = BATCH) {
  if (!bearsOn("order", view.list) || (view.list === "threads" && view.order === "people")) view.order = "";
  terms = termsOf(view.query);
  const inPeriod = (name) =>
    view.period && bearsOn("period", name)
      ? matches[name].filter((item) => item.period === Number(view.period))
      : matches[name];
  const matches = Object.fromEntries(listNames.map((name) => [name, matching(name)]));
  const counts = Object.fromEntries(listNames.map((name) => [name, inPeriod(name).length]));
  const key = ORDERS[view.order];
  const keyed = inPeriod(view.list).map((item) => ({ item, group: groupOf(item), key: key(item) }));
  results = keyed.sort((a, b) => a.group - b.group || b.key - a.key).map(({ item }) => item);

  drawControls(counts);
  drawThemes();
  drawMostWanted();
  drawCharts(matches[view.list]);
  drawn = 0;
  const lede = view.list === "threads" ? LEDES_OF_KINDS[view.kind] : LISTS[view.list].lede;
  fill(byId("results"), lede && element("p.lede", null, lede), !results.length && nothingFound(counts));
  drawMore(count);
}

const cardsDrawn = () => [...byId("results").querySelectorAll(".card")];

/** The thread that the address names. Failing that the first result's, where there is room. */
function drawReader() {
  const { thread, at } = addressedPlace();
  const card = cardsDrawn().find(({ item }) => thread == null || membersOf(item).some((own) => own.thread === thread));
  if (thread != null) {
    markCurrent(card);
    read(thread, at, { isWanted: true });
  } else if (!hasRoomBeside.matches) reader.close();
  else if (card) preview(card);
  else reader.removeAttribute("open");
}

function preview(card) {
  markCurrent(card);
  read(card.item.thread, card.item.at);
}

const GROUPS = [null, "Buried in other threads", "The team's own", "Closed", "Only in the thread's text"];

function groupOf(item) {
  if (item.isIndirect) return 4;
  if (item.closed && view.list !== "threads" && view.state !== "closed") return 3;
  return view.list === "requests" ? Object.keys(LISTS).indexOf(item.list) : 0;
}

/** Returns the first card that it added. */
function drawMore(count = BATCH) {
  const cardOf = { threads: threadCard, pairs: pairCard }[view.list] ?? requestCard;
  const cards = results.slice(drawn, drawn + count).map((item) => {
    const group = groupOf(item);
    if (group !== (drawn ? groupOf(results[drawn - 1]) : 0)) byId("results").append(element("h2", null, GROUPS[group]));
    drawn += 1;
    return byId("results").appendChild(Object.assign(cardOf(item), { item: item.sides?.[0] ?? item }));
  });
  byId("more").hidden = drawn === results.length;
  byId("more").textContent = `Show more (${number(results.length - drawn)} left)`;
  return cards[0];
}

function drawControls(counts) {
  const tabs = listNames.map((list) =>
    element(
      "button",
      { "aria-current": list === view.list, onclick: () => change({ list }) },
      `${LISTS[list].tab} `,
      element("span", null, number(counts[list])),
    ),
  );
  refill(byId("tabs"), tabs);
  for (const name of ["query", "order", ...MENUS]) if (byId(name).value !== view[name]) byId(name).value = view[name];
  for (const name of ["order", ...MENUS]) {
    byId(name).classList.toggle("set", Boolean(view[name]));
    byId(name).hidden = byId(name).length < 2 || !bearsOn(name, view.list);
  }
  byId("order").querySelector("[value=people]").disabled = view.list === "threads";
  for (const name of ["topic", "period"]) {
    byId(name).hidden = !view[name] || !bearsOn(name, view.list);
    byId(name).textContent = view[name] && nameOfChoice(name);
  }
  byId("clear").hidden = !FILTERS.some((name) => view[name]);
  const total = itemsOf(view.list).length;
  byId("count").value =
    `${results.length < total ? `${number(results.length)} of ` : ""}${counted(total, LISTS[view.list].noun)}`;
}

function nameOfChoice(filter) {
  if (filter === "period") return periods.all[view.period].name;
  return byId(filter).selectedOptions?.[0].text ?? view[filter];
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

// Unpacks the data, and wires up the controls and the keys.

async function unpack() {
  const packed = atob(byId("data").textContent);
  const bytes = new Uint8Array(packed.length);
  for (let at = 0; at < packed.length; at += 1) bytes[at] = packed.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

const { threads, kinds: kindNames, lists: requestLists } = await unpack();
const lists = { ...requestLists, threads };
const listNames = Object.keys(LISTS).filter((name) => name !== "team" || lists.team.length);
const kindCounts = tally(threads.map((thread) => thread.kind));
const kindsFound = Object.keys(kindNames).filter((kind) => kindCounts.has(kind));

threads.forEach((thread, place) => Object.assign(thread, { place, thread: place, searched: [place] }));
for (const requests of Object.values(requestLists)) {
  requests.forEach((request, place) => {
    request.rank = place + 1;
    // The rest of a thread is about something else than a request that is buried in it.
    request.searched = [request, ...(request.same ?? [])].filter((own) => own.whole).map((own) => own.thread);
  });
}
const dated = Object.values(lists)
  .flat()
  .filter((item) => item.day);
const periods = periodsOf(dated.map((item) => item.day));
for (const item of dated) item.period = periods.placeOf(item.day);

const wordsOfQuote = (quote) => [quote.text, quote.items, quote.code];
function wordsOfMember({ title, thread, whole }) {
  const { name, project = "", labels } = threads[thread];
  // A project's name would match all its threads.
  return [title, name.replace(`${project}#`, "#").replace(`${project} `, " "), whole !== false && labels];
}
const wordsOf = (item) => [
  [item, ...(item.same ?? [])].map(wordsOfMember),
  item.quotes?.map(wordsOfQuote),
  item.ask && wordsOfQuote(item.ask),
];
const indexes = Object.fromEntries(listNames.map((name) => [name, new Index(lists[name].map(wordsOf))]));
const fullText = new Index(
  threads.map(({ posts = [] }) => posts.map((post) => [post.author, post.pieces?.map(([, text]) => text).join(" ")])),
);

function setUpControls() {
  const projects = [...new Set(present(threads.map((thread) => thread.project)))].sort();
  for (const project of projects) byId("project").append(new Option(project, project));
  for (const kind of kindsFound) byId("kind").append(new Option(kindNames[kind], kind));
  byId("project").hidden = !projects.length;
  byId("state").hidden = threads.every((thread) => thread.closed == null);
  if (periods) byId("span").textContent = `, ${periods.span}`;
  for (const name of ["query", "order", ...FILTERS]) {
    byId(name).addEventListener("input", (event) => change({ [name]: event.target.value }));
  }
  const resetting = (wanted) => () => {
    change(wanted());
    byId("tabs").querySelector("[aria-current=true]").focus();
  };
  byId("period").onclick = resetting(() => ({ period: "" }));
  byId("clear").onclick = resetting(() => ({ ...START, list: view.list, order: view.order }));
  byId("more").onclick = () => drawMore().querySelector("h3 button").focus();
  byId("skip").onclick = () => byId("query").focus();
  reader.addEventListener("click", (event) => event.target === reader && event.offsetX < 0 && reader.close());
  hasRoomBeside.addEventListener("change", () => {
    reader.close();
    markCurrent(null);
    settle();
  });
}

function setUpTheme() {
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  const { dataset } = document.documentElement;
  const other = () => ((dataset.theme ?? (systemIsDark.matches ? "dark" : "light")) === "dark" ? "light" : "dark");
  const name = () => (byId("theme").textContent = other() === "dark" ? "Dark" : "Light");
  byId("theme").onclick = () => {
    dataset.theme = other();
    name();
  };
  systemIsDark.addEventListener("change", name);
  name();
  byId("theme").hidden = false;
}

function step(by) {
  const cards = [...byId("results").querySelectorAll(".card")];
  const place = cards.indexOf(document.activeElement.closest(".card") ?? cameFrom) + by;
  const card = cards[Math.max(0, place)] ?? drawMore();
  if (card) goTo(card);
}

function goTo(card) {
  card.querySelector("h3 button").focus({ preventScroll: true });
  card.scrollIntoView({ block: "nearest" });
  if (hasRoomBeside.matches) preview(card);
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || reader.matches(":modal")) return;
  const first = byId("results").querySelector(".card");
  const inSearch = { Enter: () => first && goTo(first) };
  const elsewhere = {
    "/": () => byId("query").select(),
    j: () => step(1),
    k: () => step(-1),
    Escape: () => cameFrom?.querySelector("h3 button").focus(),
  };
  const action = event.target.matches("select")
    ? null
    : (event.target === byId("query") ? inSearch : elsewhere)[event.key];
  if (!action) return;
  event.preventDefault();
  if (event.key === "/") byId("query").focus();
  action();
}

/** The view that the address asks for, less anything that this page does not offer. */
function addressedView() {
  const isOffered = (name, value) => {
    if (name === "list") return listNames.includes(value);
    if (name === "period") return /^\d+$/.test(value) && Object.hasOwn(periods?.all ?? [], value);
    return (
      name === "query" || (Object.hasOwn(START, name) && [...byId(name).options].some((own) => own.value === value))
    );
  };
  const asked = [...new URLSearchParams(location.hash.slice(1))].filter(([name, value]) => isOffered(name, value));
  return { ...START, list: listNames.find((name) => lists[name].length) ?? START.list, ...Object.fromEntries(asked) };
}

setUpControls();
setUpTheme();
drawGlance();
byId("loading").remove();
byId("app").hidden = false;
change(addressedView());
addEventListener("hashchange", () => change(addressedView()));
addEventListener("keydown", onKey);

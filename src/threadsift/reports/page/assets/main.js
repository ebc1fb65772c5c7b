// Wires up the controls and the keys, and draws the page.

function setUpControls() {
  const offer = (name, values, text = (value) => value) =>
    byId(name).append(...values.map((value) => new Option(text(value), value)));
  const keepOnly = (name, found) =>
    [...byId(name).options].forEach((option) => option.value && !found.has(option.value) && option.remove());
  offer("source", [...new Set(present(threads.map((thread) => thread.source)))].sort());
  offer(
    "theme",
    themes.map((theme) => theme.name),
  );
  offer("kind", kindsFound, (kind) => kindNames[kind]);
  const states = new Set([...threads, ...requests].map(stateOf));
  keepOnly("state", states.has("open") || states.has("closed") ? states.add("open") : new Set());
  if (periods) byId("span").textContent = `, ${periods.span}`;
  for (const name of ["query", "order", ...MENUS]) {
    const also = name === "theme" ? { topic: "" } : {};
    byId(name).addEventListener("input", (event) => change({ [name]: event.target.value, ...also }));
  }
  const resetting = (wanted) => () => {
    change(wanted());
    byId("tabs").querySelector("[aria-current=true]").focus();
  };
  for (const name of ["topic", "period"]) byId(name).onclick = resetting(() => ({ [name]: "" }));
  byId("clear").onclick = resetting(() => ({ ...START, list: view.list, order: view.order }));
  byId("more").onclick = () => drawMore().querySelector("h3 button").focus();
  byId("skip").hidden = false;
  byId("skip").onclick = () => {
    scrollBy(0, deskTop());
    byId("query").focus();
  };
  reader.addEventListener("click", (event) => event.target === reader && event.offsetX < 0 && reader.close());
  reader.addEventListener("close", () => reader.open || leaveThread());
  hasRoomBeside.addEventListener("change", () => {
    if (isPrinting) return;
    reader.close();
    markCurrent(null);
    drawReader();
  });
}

function step(by) {
  const cards = cardsDrawn();
  const place = cards.indexOf(document.activeElement.closest(".card") ?? cameFrom?.closest(".card")) + by;
  const card = cards[Math.max(0, place)] ?? drawMore();
  if (card) goTo(card);
}

function goTo(card) {
  card.querySelector("h3 button").focus({ preventScroll: true });
  card.scrollIntoView({ block: "nearest" });
  if (!hasRoomBeside.matches) return;
  preview(card);
  Object.assign(view, placeInAddress(card.item.thread, card.item.at));
  clearTimeout(settling);
  settling = setTimeout(remember, PAUSE_MS);
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || reader.matches(":modal")) return;
  const first = byId("results").querySelector(".card");
  const inSearch = { Enter: () => first && goTo(first) };
  const elsewhere = {
    "/": () => byId("query").select(),
    j: () => step(1),
    k: () => step(-1),
    Escape: () => (cameFrom?.closest(".card")?.querySelector("h3 button") ?? cameFrom)?.focus(),
  };
  const action = event.target.matches("select")
    ? null
    : (event.target === byId("query") ? inSearch : elsewhere)[event.key];
  if (!action) return;
  event.preventDefault();
  if (event.key === "/") byId("query").focus();
  action();
}

setUpControls();
drawOverview();
byId("loading").remove();
byId("app").hidden = false;
Object.assign(view, addressedView());
draw();
// A theme alone unfolds in the overview.
if (Object.keys(START).some((name) => name !== "theme" && view[name] !== START[name]) && location.hash)
  scrollBy(0, deskTop());
addEventListener("hashchange", followAddress);
addEventListener("keydown", onKey);
addEventListener("beforeprint", drawForPrint);
addEventListener("afterprint", drawForScreen);

await addTexts();
if (terms.length || view.list === "pairs") draw();
drawReader();
byId("app").removeAttribute("aria-busy");
window.requestIdleCallback?.(() => Object.values(indexes).map((index) => index.texts));

// Paper has no "Show more", no folds and no menus, so it gets every card, open, under a line that names the view.

const MOST_PRINTED = 1000;
const NAMES_OF_FILTERS = { query: "Search", theme: "Theme", topic: "Topic", source: "Source", kind: "Kind" };

let isPrinting = false;
let drawnOnScreen = 0;

function drawForPrint() {
  const chosen = [...FILTERS, "order"].filter((name) => view[name] && bearsOn(name, view.list));
  const said = chosen.map((name) => present([NAMES_OF_FILTERS[name], nameOfChoice(name)]).join(": "));
  const rest = results.length > MOST_PRINTED && `Only the first ${number(MOST_PRINTED)} are printed`;
  fill(
    byId("printed"),
    element("b", null, byId("count").value),
    present([said, rest]).map((text) => ` · ${text}`),
  );
  byId("app").classList.toggle("narrowed", chosen.length > 0 || view.list !== START.list);
  if (!isPrinting) drawnOnScreen = drawn;
  isPrinting = true;
  draw(MOST_PRINTED);
}

function drawForScreen() {
  isPrinting = false;
  draw(drawnOnScreen);
}

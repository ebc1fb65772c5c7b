// The figures, and the short lists beside the themes. Each is a way into the results.

const MOST_LINES = 4;

// What changed and what is rising stand beside the themes, and the other lists below them.
const isNews = ({ lede, lines }) => Boolean(lede || lines[0].trend);

function drawOverview() {
  const figure = ({ label, shown, total, view: wanted }) =>
    element(
      "button",
      { onclick: () => enter(wanted) },
      element("b", null, number(total)),
      ` ${total === 1 ? label.replace("requests", "request") : label}`,
      shown < total && ` (${number(shown)} shown)`,
    );
  const toDecide = { label: plural(pairs.length, "likely pair"), total: pairs.length, view: { list: "pairs" } };
  fill(byId("glance"), figures.map(figure), pairs.length > 0 && figure(toDecide));
  byId("news").prepend(...panels.filter(isNews).map(panel));
  fill(byId("shortlists"), panels.filter((own) => !isNews(own)).map(panel));
}

/** Of the chosen theme, if there is one. It takes about the room that the news leave beside the themes. */
function drawMostWanted() {
  const isWanted = (own) => !own.closed && own.list !== "team" && (!view.theme || own.theme === view.theme);
  const wanted = requests.filter(isWanted).sort((a, b) => b.weight - a.weight);
  const room =
    1.8 * Math.min(themes.length, MOST_THEMES) + (view.theme ? MOST_PARTS : 1) - 8 * panels.filter(isNews).length;
  const lines = wanted
    .slice(0, Math.max(MOST_LINES + 1, hasRoomBeside.matches ? room : 0))
    .map((own) => line({ ...own, note: own.sum }));
  byId("wanted").hidden = !themes.length || !wanted.length;
  refill(
    byId("wanted"),
    element("header", null, element("h2", null, "Most wanted", view.theme && ` in ${view.theme}`)),
    element("div", null, lines),
  );
}

function panel({ heading, lede, lines = [] }) {
  const list = element("div", null, lines.slice(0, MOST_LINES).map(line));
  const onclick = ({ currentTarget: button }) => {
    list.classList.add("unfolded");
    fill(list, lines.map(line)).children[MOST_LINES].focus();
    button.remove();
  };
  const all = lines.length > MOST_LINES && element("button.quiet", { onclick }, `All ${number(lines.length)}`);
  const header = element(
    "header",
    { "data-shown": `${MOST_LINES} of ${number(lines.length)}` },
    element("h2", null, heading),
    all,
  );
  return element("section.panel", { "aria-label": heading }, header, lede && element("p", null, lede), list);
}

/** It leads to its thread, or else to the requests of a theme or a topic. */
function line(item) {
  const { title, note, tag, trend, thread } = item;
  const onclick = (event) => (thread == null ? enter(item.view) : visit(item, event.currentTarget));
  const words = element("span", thread == null ? { dir: "auto" } : written(item), title);
  const small = element("small", null, note);
  return element(
    "button.line",
    { onclick, title },
    badges(present([tag])),
    element("span.label", null, words, " ", trend && small),
    trend ? spark(trend, { isRising: true }) : small,
  );
}

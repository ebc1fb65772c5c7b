// The chart of the themes. The chosen one unfolds into its topics and its lone requests.

const MOST_THEMES = 10;
const MOST_PARTS = 6;

let showsAllThemes = themes.length <= MOST_THEMES + 2;

/** A column for each period. Those that are drawn together share `most`, so that they can be compared. */
function spark(trend, { most = Math.max(...trend), isRising = false } = {}) {
  const said = `${counted(trend.at(-1), "person", "people")} asked in the last ${trends.period}`;
  return element(
    `span.spark${isRising ? ".rising" : ""}`,
    { role: "img", title: said, "aria-label": `${isRising ? "Rising: " : ""}${said}` },
    element(
      "span",
      null,
      trend.map((count) => element("i", { "--share": count / Math.max(1, most) })),
    ),
    element("b", null, isRising && "▲ ", number(trend.at(-1))),
  );
}

const rising = panels.flatMap(({ lines = [] }) => lines.filter((own) => own.trend));
const rises = (level, name) => rising.some((rise) => rise.level === level && rise.view[level] === name);
const tallest = (groups) => Math.max(0, ...groups.map(({ trend = [0] }) => Math.max(...trend)));

function chartRow(attributes, { name, note, share, figure, trend }) {
  return element(
    "button.row",
    attributes,
    element("span.label", null, element("b", { dir: "auto" }, name), " ", element("small", null, note)),
    element("span.track", null, element("span.bar", { "--share": share }), figure),
    trend,
  );
}

function drawThemes() {
  byId("themes").hidden = !themes.length;
  const shown = themes.filter(
    (theme, place) => showsAllThemes || isPrinting || place < MOST_THEMES || theme.name === view.theme,
  );
  const showAll = () => {
    showsAllThemes = true;
    drawThemes();
  };
  refill(
    byId("themes"),
    element(
      "header.row",
      null,
      element("h2", null, "Themes"),
      element("span", null, "Share of demand"),
      trends && element("span.over-spark", null, element("span", null, "Trend"), `Last ${trends.period}`),
    ),
    shown.map((theme) => [themeRow(theme), theme.name === view.theme && partsOf(theme)]),
    shown.length < themes.length && element("button.quiet", { onclick: showAll }, `All ${themes.length} themes`),
    trends &&
      element(
        "p",
        null,
        `Trends count the people who asked: ${trends.note}.`,
        !rising.length && " Nothing rose beyond chance.",
      ),
  );
}

function themeRow({ name, size, share, sum, trend }) {
  const isChosen = name === view.theme;
  const first = requests.find((request) => request.theme === name);
  return chartRow(
    { "aria-expanded": isChosen, title: sum, onclick: () => change({ ...START, theme: isChosen ? "" : name }) },
    {
      name,
      note: [counted(size, "request"), first && [", such as “", element("span", written(first), first.title), "”"]],
      share: share / themes[0].share,
      figure: percent(share),
      trend: trend && spark(trend, { most: tallest(themes), isRising: rises("theme", name) }),
    },
  );
}

function partsOf({ name: theme }) {
  const own = requests.filter((request) => request.theme === theme);
  const isClosed = (part) =>
    own.every((request) => request.closed || (request !== part && request.topic !== part.topic));
  const parts = [
    ...topics.filter((topic) => topic.theme === theme).map((topic) => ({ ...topic, topic: topic.name })),
    ...own.filter((request) => !request.topic),
  ]
    .map((part) => ({ part, closed: Boolean(part.topic ? isClosed(part) : part.closed) }))
    .sort((a, b) => a.closed - b.closed || b.part.weight - a.part.weight)
    .slice(0, MOST_PARTS);
  const greatest = Math.max(...parts.map(({ part }) => part.weight));
  const row = ({ part, closed }) => {
    const { topic, trend, weight } = part;
    const onclick = (event) => (topic ? enter({ theme, topic }) : visit(part, event.currentTarget));
    return chartRow(
      { "aria-pressed": topic && topic === view.topic, title: part.sum, onclick },
      {
        name: topic ?? part.title,
        note: present([topic ? counted(part.size, "request") : threads[part.thread].name, closed && "closed"]).join(
          ", ",
        ),
        share: weight / greatest,
        figure: number(weight),
        trend: trend && spark(trend, { most: tallest(themes), isRising: rises("topic", topic) }),
      },
    );
  };
  const hurting = bugs.filter((bug) => bug.theme === theme).length;
  const link = (text, list) => element("button.quiet", { onclick: () => enter({ theme, list }) }, text);
  return element(
    "div.parts",
    null,
    parts.map(row),
    element(
      "p",
      null,
      link(`Read ${counted(own.length, "request")}`, "requests"),
      hurting > 0 && link(counted(hurting, "bug"), "bugs"),
    ),
  );
}

// The two charts above the results. Each bar narrows them.

function drawCharts(items) {
  byId("kinds").hidden = view.list !== "threads";
  byId("timeline").hidden = !periods || view.list === "pairs";
  byId("charts").hidden = byId("kinds").hidden && byId("timeline").hidden;
  if (!byId("kinds").hidden) drawKinds();
  if (!byId("timeline").hidden) drawTimeline(items);
}

function drawKinds() {
  const most = Math.max(...kindCounts.values());
  const bars = kindsFound.map((kind) => {
    const count = kindCounts.get(kind);
    const isChosen = view.kind === kind;
    return element(
      `button.${kind}`,
      {
        "aria-pressed": isChosen,
        title: `${percent(count / threads.length)} of the threads`,
        onclick: () => change({ kind: isChosen ? "" : kind }),
      },
      element("span", null, kindNames[kind]),
      " ",
      element("span.track", null, element("span.bar", { "--share": count / most }), number(count)),
    );
  });
  refill(byId("kinds"), element("h2", null, "Threads by kind"), bars);
}

/** Of the items that the search and the other filters leave. */
function drawTimeline(items) {
  const title = `${LISTS[view.list].chart} over time`;
  const counts = periods.all.map(() => ({ open: 0, closed: 0 }));
  for (const item of items) if (item.day) counts[item.period][item.closed ? "closed" : "open"] += 1;
  const most = Math.max(1, ...counts.map(({ open, closed }) => open + closed));
  const columns = counts.map(({ open, closed }, place) => {
    const isChosen = view.period === String(place);
    const ofWhich = closed ? `, ${number(closed)} now closed` : "";
    const said = `${periods.all[place].name}: ${counted(open + closed, LISTS[view.list].noun)}${ofWhich}`;
    return element(
      "button",
      {
        title: said,
        "aria-label": said,
        "aria-pressed": isChosen,
        tabindex: place === (view.period ? Number(view.period) : counts.length - 1) ? 0 : -1,
        onclick: () => change({ period: isChosen ? "" : String(place) }),
      },
      element(
        "span",
        null,
        element("i.solid", { "--share": open / most }),
        element("i.hatched", { "--share": closed / most }),
      ),
    );
  });
  const undated = items.filter((item) => !item.day).length;
  const keyed = (style, name) => element("span", null, element(`i.${style}`), name);
  const key = element(
    "div.key",
    null,
    element("span", null, `new each ${periods.unit}${undated ? `, ${number(undated)} undated` : ""}`),
    items.some((item) => item.closed)
      ? [
          keyed("solid", items.some((item) => item.closed == null) ? "not closed" : "open"),
          keyed("hatched", "now closed"),
        ]
      : null,
  );
  refill(
    byId("timeline"),
    element("header", null, element("h2", null, title), key),
    element(
      "div.plot",
      { role: "toolbar", "aria-label": title, "data-most": number(most), onkeydown: stepAlong },
      columns,
    ),
    element(
      "div.axis",
      { "aria-hidden": true },
      periods.all.map(({ tick }) => element("span", null, tick)),
    ),
  );
}

function stepAlong(event) {
  const { previousSibling, nextSibling, parentNode } = event.target;
  const next = {
    ArrowLeft: previousSibling,
    ArrowRight: nextSibling,
    Home: parentNode.firstChild,
    End: parentNode.lastChild,
  };
  if (!next[event.key]) return;
  event.preventDefault();
  next[event.key].focus();
}

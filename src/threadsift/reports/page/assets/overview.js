// The figures and the charts. Each is also a way into the lists.

function enter(wanted) {
  change({ ...START, ...wanted });
  if (byId("results").getBoundingClientRect().top > innerHeight * 0.8) scrollBy(0, deskTop());
}

function drawGlance() {
  const { requests, buried } = lists;
  const open = requests.filter((request) => !request.closed);
  const state = requests.some((request) => request.closed != null) ? "open" : "";
  const figure = (count, label, wanted) =>
    element("button", { onclick: () => enter(wanted) }, element("b", null, number(count)), " ", label);
  const having = (name, label) => figure(open.filter(HAVING[name]).length, label, { state, having: name });
  fill(
    byId("glance"),
    figure(open.length, `${state} ${plural(open.length, "request")}`, { state }),
    figure(buried.length, `buried ${plural(buried.length, "request")}`, { list: "buried" }),
    having("workaround", `${state} with a workaround`),
    having("offer", `${state} with help offered`),
  );
}

function drawKinds() {
  const most = Math.max(...kindCounts.values());
  const bars = kindsFound.map((kind) => {
    const count = kindCounts.get(kind);
    const isChosen = view.list === "threads" && view.kind === kind;
    return element(
      `button.${kind}`,
      {
        "aria-pressed": isChosen,
        title: `${Math.round((100 * count) / threads.length)}% of the threads`,
        onclick: () => enter({ list: "threads", kind: isChosen ? "" : kind }),
      },
      element("span", null, kindNames[kind]),
      " ",
      element("span.track", null, element("span.bar", { "--share": count / most }), number(count)),
    );
  });
  refill(byId("kinds"), bars);
}

/** Of the items that the search and the other filters leave. */
function drawTimeline(items) {
  const title = `${LISTS[view.list].chart} over time`;
  if (!periods) {
    fill(byId("timeline"), element("h2", null, title), element("p", null, "The source gives no dates."));
    return;
  }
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
    items.some((item) => item.closed) ? [keyed("solid", "open"), keyed("hatched", "now closed")] : null,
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

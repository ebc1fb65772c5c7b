// Two requests that may be one, side by side, with the commands that record the answer.

function pairCard({ sides, chance, commands }) {
  return element(
    "article.card.pair",
    null,
    sides.map(sideOfPair),
    element("span.chance", { title: "The chance that they are the same request" }, percent(chance)),
    commands
      ? commands.map(commandRow)
      : element("p.lede", null, "Their ids are not safe to paste into a shell. Decide with threadsift review."),
  );
}

function sideOfPair(request) {
  const telling = (request.quotes ?? []).filter((quote) => ["Ask", "About", "Why"].includes(quote.name)).slice(0, 2);
  if (!telling.length && !request.ask) {
    const opening = [...passagesOf(threads[request.thread])].filter(
      ({ name, at }) => name === "Match" && !at[0] && at[2] > at[1],
    );
    telling.push(...opening.slice(0, 2).map((passage) => ({ ...passage, name: "About" })));
  }
  return element(
    "section",
    null,
    heading(request),
    facts(reference(request), badges(request.notes), request.sum),
    rows(telling.map(quoteRow), matchRow(request, [request.title, telling.map(wordsOfQuote)])),
  );
}

function commandRow(command) {
  const code = element("code", null, command);
  // Where the browser withholds the clipboard, the command is left selected.
  const onclick = ({ currentTarget: button }) => {
    getSelection().selectAllChildren(code);
    navigator.clipboard?.writeText(command).then(
      () => (button.textContent = "Copied"),
      () => (button.textContent = "Selected"),
    );
  };
  const onblur = ({ currentTarget: button }) => (button.textContent = "Copy");
  return element("div.command", null, code, element("button.control", { onclick, onblur }, "Copy"));
}

// One thread, with its sentences highlighted by label.

/** In the legend's order: the name, the hue, and whether it is highlighted at first. */
const LABELS = {
  ask: ["Ask", "ask", true],
  buried: ["Side request", "ask", true],
  voice: ["Asks too", "ask", true],
  expected_behavior: ["Expected", "ask", true],
  intent: ["Intent", "ask", false],
  new_issue_or_request: ["New issue", "ask", false],
  reason: ["Why", "why", true],
  benefit: ["Benefit", "why", false],
  drawback: ["Drawback", "why", false],
  motivation: ["Motivation", "why", false],
  observed_bug_behavior: ["Problem", "problem", true],
  bug_reproduction: ["Reproduction", "problem", false],
  investigation: ["Finding", "problem", false],
  workaround: ["Workaround", "remedy", true],
  solution_discussion: ["Proposal", "remedy", false],
  usage: ["Usage", "remedy", false],
  status: ["Status", "status", true],
  offer: ["Offer", "status", true],
  task_progress: ["Progress", "status", false],
  contribution: ["Contribution", "status", false],
  action_on_issue: ["Action", "status", false],
  current_behavior: ["Today", "context", false],
  example: ["Example", "context", false],
  explanation: ["Detail", "context", false],
  social: ["Social", "context", false],
  trivia: ["Trivia", "context", false],
};

const reader = byId("reader");
const hasRoomBeside = matchMedia("(min-width: 66rem)");
const lit = new Set(Object.keys(LABELS).filter((label) => LABELS[label][2]));
let cameFrom = null;

/** Opens a thread because the user asked for it, as a step that Back undoes. */
function visit({ thread, at }, from) {
  const isInside = reader.contains(from);
  if (!isInside) markCurrent(from.closest(".card"), from);
  Object.assign(view, placeInAddress(thread, at));
  remember({ isStep: !isInside, isVisit: true });
  read(thread, at, { isWanted: true });
}

/** `at` is a post and a range of its sentences. A thread that `isWanted` takes the keyboard, and is scrolled to. */
function read(place, at, { isWanted = false } = {}) {
  const thread = threads[place];
  const posts = thread.posts ?? [];
  const brief = thread.brief?.length > 0 && rows(thread.brief.map(quoteRow));
  fill(
    reader,
    element(
      "header",
      null,
      element("h2", { id: "reader-title", ...written(thread), tabindex: -1 }, thread.title),
      threadFacts(thread),
      element("button.control.close", { onclick: () => reader.close() }, "Close"),
    ),
    brief && element("details", { open: "" }, element("summary", null, "In brief"), brief),
    legend(posts),
    posts.map((post) => postOf(post, thread, at)),
    thread.cut && element("p.note", null, cutNote(thread)),
  );
  highlight();
  if (hasRoomBeside.matches) reader.setAttribute("open", "");
  else if (!reader.open) reader.showModal();
  reader.scrollTop = 0;
  if (isWanted) byId("reader-title").focus({ preventScroll: true });
  if (isWanted && hasRoomBeside.matches && deskTop() > innerHeight / 2) scrollBy(0, deskTop());
  const target = reader.querySelector(".cited") ?? reader.querySelector(".sought");
  if (target) reveal(target, { mayScrollPage: isWanted });
}

function cutNote(thread) {
  const note = thread.posts?.length ? "The rest of this thread is not in the page." : "Its text is not in the page.";
  return [note, " ", thread.url && outward(thread.url, "Read it on the tracker.")];
}

function reveal(target, { mayScrollPage }) {
  const [frame, box] = [reader.getBoundingClientRect(), target.getBoundingClientRect()];
  const visible = Math.min(frame.bottom, innerHeight) - frame.top;
  if (box.bottom - frame.top > visible) reader.scrollTop = box.top - frame.top - Math.max(visible / 2, 140);
  if (mayScrollPage) target.scrollIntoView({ block: "nearest" });
}

function markCurrent(card, from = card?.querySelector("h3 button")) {
  cameFrom = from;
  for (const other of document.querySelectorAll(".card[aria-current]")) other.removeAttribute("aria-current");
  if (hasRoomBeside.matches) card?.setAttribute("aria-current", true);
}

function legend(posts) {
  const counts = tally(posts.flatMap((post) => post.pieces ?? []).map(([, , label]) => label));
  const toggles = Object.entries(LABELS)
    .filter(([label]) => counts.has(label))
    .map(([label, [name, hue]]) => {
      const onclick = (event) => {
        if (!lit.delete(label)) lit.add(label);
        event.currentTarget.setAttribute("aria-pressed", lit.has(label));
        highlight();
      };
      return element(
        `button.${hue}`,
        { "aria-pressed": lit.has(label), onclick },
        `${name} ${number(counts.get(label))}`,
      );
    });
  const only = element("input", { type: "checkbox", onchange: () => reader.classList.toggle("only", only.checked) });
  only.checked = toggles.length > 0 && reader.classList.contains("only");
  reader.classList.toggle("only", only.checked);
  const group = { role: "group", "aria-label": "Sentences to highlight" };
  return toggles.length > 0 && element("div.legend", group, toggles, element("label", null, only, "Hide the rest"));
}

function highlight() {
  for (const sentence of reader.querySelectorAll("[data-label]")) {
    sentence.classList.toggle("lit", lit.has(sentence.dataset.label));
  }
}

function postOf(post, thread, [part, first, last] = []) {
  const blocks = [];
  let place = 0;
  let labelBefore = null;
  for (const [form, text, label] of post.pieces ?? []) {
    if (!isSentence([form])) {
      blocks.push(element(form === "heading" ? "h3" : "pre", { dir: "auto" }, marked(text, terms)));
      continue;
    }
    if (form !== "on") blocks.push(element(form === "li" ? "p.li" : "p", written(thread)));
    const [name, hue = "context"] = LABELS[label] ?? [];
    const tag = form === "on" && label === labelBefore ? null : name;
    const sentence = element(
      `span.said.${hue}`,
      { "data-label": label, "data-tag": tag, title: name },
      marked(text, terms),
    );
    sentence.classList.toggle("cited", post.part === part && place >= first && place < last);
    blocks.at(-1).append(sentence, /[。！？]$/.test(text) ? "" : " ");
    labelBefore = label;
    place += 1;
  }
  const byline = facts(
    post.author && element("b", null, post.author),
    post.team && badges(["team"]),
    outward(post.part ? post.url : thread.url, post.day ?? (post.part ? `comment ${post.part}` : "opening post")),
    post.reactions && counted(post.reactions, "vote"),
    post.bot && "a bot's comment",
  );
  return element(`section.post${post.part === part ? ".sought" : ""}`, null, byline, blocks);
}

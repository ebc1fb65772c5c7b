// The view and the open thread live in the address, so that they can be shared, and Back undoes a step.

/** A thread's key is its name, which holds from one digest to the next. Returns the places by key. */
function keyThreads() {
  const places = new Map();
  const repeats = new Map();
  for (const thread of threads) {
    const name = `${thread.source ? `${thread.source}/` : ""}${thread.name.replace(/^#/, "")}`;
    repeats.set(name, (repeats.get(name) ?? 0) + 1);
    thread.key = repeats.get(name) > 1 ? `${name}~${repeats.get(name)}` : name;
    places.set(thread.key, thread.place);
  }
  return places;
}

const placesByKey = keyThreads();
const placeInAddress = (thread, at) => ({ thread: threads[thread].key, at: at?.join("-") ?? "" });
const addressedPlace = () => ({
  thread: view.thread ? placesByKey.get(view.thread) : undefined,
  at: view.at ? view.at.split("-").map(Number) : undefined,
});

/** The view that the address asks for, less anything that this page does not offer. */
function addressedView() {
  const OFFERED = {
    list: (value) => listNames.includes(value),
    query: () => true,
    topic: (value) => topics.some((topic) => topic.name === value),
    period: (value) => /^\d+$/.test(value) && Object.hasOwn(periods?.all ?? [], value),
    thread: (value) => placesByKey.has(value),
    at: (value) => /^\d+-\d+-\d+$/.test(value),
  };
  const isOffered = ([name, value]) =>
    Object.hasOwn(START, name) &&
    (OFFERED[name]?.(value) ?? [...byId(name).options].some((own) => own.value === value));
  const asked = [...new URLSearchParams(location.hash.slice(1))].filter(isOffered);
  return { ...START, list: listNames.find((name) => lists[name].length) ?? START.list, ...Object.fromEntries(asked) };
}

function remember({ isStep = false, isVisit = false } = {}) {
  const changed = new URLSearchParams(Object.entries(view).filter(([name, value]) => value !== START[name]));
  if (location.hash.slice(1) === String(changed)) return;
  if (isStep) history.pushState({ isVisit }, "", `#${changed}`);
  else history.replaceState(history.state, "", `#${changed}`);
}

/** The list keeps its cards and its place if only the thread differs. */
function followAddress() {
  const wanted = addressedView();
  const isAnotherList = ["list", "order", ...FILTERS].some((name) => wanted[name] !== view[name]);
  clearTimeout(settling);
  Object.assign(view, wanted);
  if (isAnotherList) draw();
  drawReader();
}

/** Somebody who came by a link to the thread has no step to go back. */
function leaveThread() {
  if (!view.thread) return;
  Object.assign(view, { thread: "", at: "" });
  if (history.state?.isVisit) history.back();
  else remember();
}

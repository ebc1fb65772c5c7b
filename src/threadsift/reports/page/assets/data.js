// Unpacks the data, and relates its parts.

async function unpack(id) {
  const packed = atob(byId(id).textContent);
  const bytes = new Uint8Array(packed.length);
  for (let at = 0; at < packed.length; at += 1) bytes[at] = packed.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

const { threads, requests, bugs, pairs, themes, topics, trends, figures, panels, kindNames } = await unpack("data");
const listed = (name) => requests.filter((request) => request.list === name);
const lists = { requests: listed("requests"), buried: listed("buried"), team: listed("team"), bugs, pairs, threads };
const listNames = Object.keys(lists).filter((name) => name === "requests" || lists[name].length);
const kindCounts = tally(threads.map((thread) => thread.kind));
const kindsFound = Object.keys(kindNames).filter((kind) => kindCounts.has(kind));
const membersOf = (item) => [item, ...(item.same ?? [])];

threads.forEach((thread, place) => Object.assign(thread, { place, thread: place, searched: [place] }));
for (const ranked of [requests, bugs]) {
  ranked.forEach((item, place) => {
    // The rest of a thread is about something else than a request that is buried in it.
    const searched = membersOf(item).flatMap((own) => (own.whole ? own.thread : []));
    Object.assign(item, { place, searched });
    for (const own of searched) Object.assign(threads[own], { theme: item.theme, topic: item.topic });
  });
}
for (const name of ["requests", "buried", "team", "bugs"])
  lists[name].forEach((item, place) => (item.rank = place + 1));
for (const pair of pairs) pair.sides = pair.sides.map((place) => requests[place]);
const dated = [...requests, ...bugs, ...threads].filter((item) => item.day);
const periods = periodsOf(dated.map((item) => item.day));
for (const item of dated) item.period = periods.placeOf(item.day);

const wordsOfQuote = (quote) => [quote.text, quote.items, quote.code];
const wordsOfMember = ({ title, thread, whole }) => [
  title,
  threads[thread].name,
  whole !== false && threads[thread].labels,
];
const wordsOf = (item) => [
  membersOf(item).map(wordsOfMember),
  item.quotes?.map(wordsOfQuote),
  item.ask && wordsOfQuote(item.ask),
];
const wordsOfPosts = ({ posts = [] }) =>
  posts.map((post) => [post.author, post.pieces?.map(([, text]) => text).join(" ")]);
const indexes = {
  requests: new Index(requests, wordsOf),
  bugs: new Index(bugs, wordsOf),
  threads: new Index(threads, wordsOf),
  texts: new Index(threads, wordsOfPosts),
};

/** Most of the page's weight, which the overview need not wait for. */
async function addTexts() {
  (await unpack("texts")).forEach((text, place) => Object.assign(threads[place], text));
  indexes.texts = new Index(threads, wordsOfPosts);
}

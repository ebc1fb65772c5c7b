// Dark or light: the system's choice, until the user makes one.

function setUpScheme() {
  const KEY = "threadsift-scheme";
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  const { dataset } = document.documentElement;
  const isDark = () => (dataset.scheme ? dataset.scheme === "dark" : systemIsDark.matches);
  const name = () => (byId("scheme").textContent = isDark() ? "Light" : "Dark");
  const stored = (use) => {
    try {
      return use(localStorage);
    } catch {
      return null; // a notebook's frame has no storage
    }
  };
  dataset.scheme = stored((storage) => storage.getItem(KEY)) ?? "";
  byId("scheme").onclick = () => {
    dataset.scheme = isDark() ? "light" : "dark";
    stored((storage) => storage.setItem(KEY, dataset.scheme));
    name();
  };
  systemIsDark.addEventListener("change", name);
  name();
  byId("scheme").hidden = false;
}

setUpScheme();

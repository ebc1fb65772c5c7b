"""What the tests of the page look at it with."""

PHONE = {"viewport": {"width": 320, "height": 640}, "is_mobile": True, "has_touch": True}
WORST_CONTRAST = """() => {
  const light = (colour) => {
    const [r, g, b] = colour.match(/[\\d.]+/g).map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (node) => {
    const colour = getComputedStyle(node).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? behind(node.parentElement) : colour;
  };
  const worded = [...document.querySelectorAll("body *")].filter((node) => node.checkVisibility() && node.innerText);
  const ratios = worded.map((node) => light(getComputedStyle(node).color) / light(behind(node)));
  return Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio)));
}"""


def titles(page):
    return page.locator(".card h3").all_inner_texts()

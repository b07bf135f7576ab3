// What the oracles do inside a page, where it is quick and its timing is exact.
window.oracle = (() => {
  const shared = (name) => import(new URL(`../static/shared/${name}.js`, location));
  const pause = (ms) => new Promise((done) => setTimeout(done, ms));
  const until = async (test) => {
    const limit = performance.now() + 20_000;
    while (!test()) {
      if (performance.now() > limit) throw new Error(`Never so: ${test}, at ${location.search}`);
      await pause(10);
    }
  };
  const idle = () => until(() => !document.querySelector("[aria-busy]"));
  const real = window.fetch;
  let [tamper, taken] = [null, new Set()];

  // No news comes, or the page would find a dropped reply by itself, before the second press.
  window.EventSource = class { close() {} };
  window.fetch = async (url, how) => {
    if (url.includes("/pulse?")) return new Promise(() => {});
    if (!/\/(do|line|links|backups)\?/.test(url)) return real(url, how);
    const [body, way] = [JSON.parse(how.body), tamper];
    tamper = null;
    if (way === "spoil") body.fields = [["dice", "twelve ".repeat(5)]];
    const response = await real(url, { ...how, body: JSON.stringify(body) });
    if (response.ok && !(await response.clone().json()).again) taken.add(body.key.replace("+", ""));
    if (way === "drop") throw new TypeError("Failed to fetch");
    return response;
  };

  /** As a fresh load would have it, in a fraction of the time. */
  async function turnTo(query) {
    const [{ place }, { go }] = await Promise.all([shared("ask"), shared("screen")]);
    for (const name of [...place.keys()]) place.delete(name);
    for (const [name, value] of new URLSearchParams(query)) place.append(name, value);
    for (const form of document.querySelectorAll("#screen form")) form.replaceWith();
    await go({});
  }

  /** Fill in a form as a user would, with something of each thing that it asks for. */
  function fill({ form }, samples) {
    const fields = [...form.elements].filter((it) => it.name && it.checkVisibility());
    const ticked = (name) => fields.some((it) => it.name === name && it.checked);
    for (const it of fields) {
      const name = /(\w+)(\[.*)?$/.exec(it.name)[1];
      if (it.type === "radio" || it.type === "checkbox") it.checked ||= (it.type === "radio" || /^(names?|targets)$/.test(name)) && !ticked(it.name);
      else if (it.options) it.selectedIndex = it.dataset.needs || /settings|character/.test(name) ? 1 : 0;
      else if (!it.value && name in samples && !it.dataset.whose) it.value = samples[name];
    }
    form.dispatchEvent(new Event("input", { bubbles: true }));
  }

  async function setUp(query, place, samples) {
    // The ledger has just been put back. A phone's alarm at that would move the controls in mid-try.
    document.adoptedStyleSheets = [await new CSSStyleSheet().replace("#alarms { display: none }")];
    await turnTo(query);
    const button = document.querySelectorAll("#screen form button:not([type])")[place];
    button.closest("details")?.setAttribute("open", "");
    fill(button, samples);
    button.scrollIntoView({ block: "nearest" });
    taken = new Set();
    return button;
  }

  /** Each later press lands on whatever is at that spot by then. One that comes late is left out. */
  async function burst(...where) {
    const button = await setUp(...where);
    const { left, top, width, height } = button.getBoundingClientRect(), began = performance.now();
    const [clientX, clientY] = [left + width / 2, top + height / 2];
    const press = () => document.elementFromPoint(clientX, clientY).dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true, detail: 1, clientX, clientY }));
    press();
    const working = button.hasAttribute("aria-busy");
    for (const gap of working ? [50, 150, 300, 450] : []) {
      await pause(began + gap - performance.now());
      if (performance.now() - began < 495) press();
    }
    await idle();
    return { working, taken: taken.size, said: document.getElementById("notice").textContent };
  }

  async function refusedThenLost(...where) {
    const button = await setUp(...where), notice = document.getElementById("notice");
    async function press(way) {
      await until(() => !button.ariaDisabled);
      tamper = way;
      button.click();
      await idle();
      return notice.textContent;
    }
    const refusal = await press("spoil");
    const [said, pressed] = [notice, button].map((it) => it.getBoundingClientRect());
    const onScreen = said.top >= 0 && said.left >= 0 && said.bottom <= innerHeight && said.right <= innerWidth;
    fill(button, where[2]);
    const loss = await press("drop");
    await press(null);
    return { refusal, onScreen, gap: Math.max(said.top - pressed.bottom, pressed.top - said.bottom), loss, taken: taken.size };
  }

  return { turnTo, burst, refusedThenLost };
})();

// The log: newest first, with its filters, its links, and each entry's story.
import { $, ask, oneAtATime } from "./ask.js";
import { fill, morph, parse, steadily } from "./morph.js";

const STEP = 40;
const MOST = 480;
const number = (node) => Number(node.id.slice(1));

export function startLog(scroller, complain, extra = () => ({})) {
  const [list, form] = [$("log"), $("narrow")];
  const wanted = () => Object.entries({ ...Object.fromEntries(new FormData(form)), ...extra(), before }).filter(([, value]) => value);
  let [count, before, heard] = [STEP, null, 0];

  function date() {
    let last;
    for (const node of list.children) {
      const day = new Date(node.querySelector("time").dateTime).toLocaleDateString([], { dateStyle: "full" });
      if (day === last) delete node.dataset.day;
      else node.dataset.day = day;
      last = day;
    }
    $("nothing").hidden = list.children.length > 0;
    $("latest").hidden = !before;
  }

  const load = oneAtATime(async () => {
    const since = heard;
    const found = await ask(`/log?${new URLSearchParams([...wanted(), ["count", count]])}`, null, 60);
    if (since !== heard) return void load().catch(() => {});
    steadily(list, scroller, () => (fill(list, parse(found.entries.join(""))), date()));
    $("earlier").hidden = !found.more;
    for (const open of list.querySelectorAll("details[open]")) tell(open).catch(() => {});
  });

  function add({ entries, stale }) {
    heard += 1;
    if (stale || wanted().length) return load().catch(() => {});
    steadily(list, scroller, () => {
      for (const entry of entries.map((html) => parse(html).firstElementChild)) {
        const old = $(entry.id);
        const below = [...list.children].find((other) => number(other) < number(entry));
        if (old) morph(old, entry);
        else if (below) list.insertBefore(entry, below);
        if (old?.querySelector("details[open]")) tell(old.querySelector("details")).catch(() => {});
      }
      while (list.children.length > MOST) list.lastElementChild.remove();
      count = Math.max(STEP, list.children.length);
      date();
    });
  }

  async function tell(details) {
    fill(details.querySelector(".story"), parse(await ask(`/story/${number(details.closest("li"))}`)));
  }

  async function follow() {
    const id = /^#e(\d+)$/.exec(location.hash)?.[1];
    if (!id) return;
    if (!$(`e${id}`)) {
      form.reset();
      [before, count] = [Number(id) + 1, STEP];
      await load();
    }
    const node = $(`e${id}`);
    node?.dispatchEvent(new Event("linked", { bubbles: true }));
    node?.querySelector("details")?.setAttribute("open", "");
    node?.scrollIntoView();
  }

  function restart() {
    [before, count] = [null, STEP];
    history.replaceState(null, "", location.pathname);
    return load().catch(complain);
  }

  let typing;
  form.addEventListener("input", () => (clearTimeout(typing), (typing = setTimeout(restart, 200))));
  form.addEventListener("submit", (event) => event.preventDefault());
  $("latest").onclick = restart;
  $("earlier").onclick = () => {
    if (count < MOST) count = Math.min(MOST, count + STEP);
    else [before, count] = [number(list.lastElementChild), STEP];
    load().catch(complain);
  };
  list.addEventListener("toggle", ({ target }) => target.matches(".body > details[open]") && tell(target).catch(complain), true);
  addEventListener("hashchange", () => follow().catch(complain));
  load().then(follow).catch(complain);
  return { add, load, restart };
}

// The page reads without this. It adds searching, local times, and links that open their roll.
const entries = [...document.querySelectorAll("#log > li")].map((node) => ({
  node,
  who: JSON.parse(node.dataset.who),
  // Not the explanations, which are folded away.
  text: [...node.querySelectorAll("summary, .line, blockquote, .remark")].map((part) => part.textContent).join(" ").toLowerCase(),
}));
const [search, select] = document.querySelectorAll("#filter > *");

function filter() {
  const sought = search.value.toLowerCase().split(/\s+/);
  for (const { node, who, text } of entries) {
    node.hidden = !sought.every((word) => text.includes(word)) || (select.value !== "" && !who.includes(select.value));
  }
  document.getElementById("nothing").hidden = entries.some(({ node }) => !node.hidden);
}

function openLinked() {
  const node = document.getElementById(location.hash.slice(1));
  if (!node) return;
  search.value = select.value = "";
  filter();
  node.querySelector("details")?.setAttribute("open", "");
  node.scrollIntoView();
}

for (const name of [...new Set(entries.flatMap(({ who }) => who))].sort()) {
  select.add(new Option(name, name));
}
const clock = new Intl.DateTimeFormat([], { hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
for (const time of document.querySelectorAll("header time")) {
  time.textContent = new Date(time.dateTime).toLocaleDateString([], { dateStyle: "long" });
}
for (const time of document.querySelectorAll("main time")) {
  time.textContent = clock.format(new Date(time.dateTime));
  time.title = new Date(time.dateTime).toLocaleString();
}
document.getElementById("zone").hidden = true;
document.getElementById("filter").hidden = false;
document.getElementById("filter").addEventListener("input", filter);
addEventListener("hashchange", openLinked);
openLinked();

// The page reads without this. It gives dates and times as they are where it is read.
const clock = new Intl.DateTimeFormat([], { hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
for (const time of document.querySelectorAll("header time")) {
  time.textContent = new Date(time.dateTime).toLocaleDateString([], { dateStyle: "long" });
}
for (const time of document.querySelectorAll("main time")) {
  time.textContent = clock.format(new Date(time.dateTime));
  time.title = new Date(time.dateTime).toLocaleString();
}

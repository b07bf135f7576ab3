// News from the server. A browser allows six connections to one host, so its tabs share one stream.
import { $, ask, link } from "./ask.js";

const SILENCE = 12_000;

export function live({ channel: name, news, resync, ended }) {
  const channel = new BroadcastChannel(name);
  let stream = null;
  let watchdog;
  let over = false;

  function say(textContent, className) {
    if (!over) Object.assign($("link"), { textContent, className });
  }
  function expect(within) {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => (say("Reconnecting…", "waiting"), lead()), within + Math.random() * 500);
  }
  function stop() {
    stream?.close();
    stream = null;
  }
  function hear(message) {
    if (over) return;
    if (message.lost) return say("Reconnecting…", "waiting");
    say("Live", "success");
    expect(SILENCE);
    if (message.opened) resync();
    if (message.entries) news(message);
  }
  function pass(message) {
    hear(message);
    channel.postMessage(message);
  }
  function lead() {
    if (over) return;
    stop();
    expect(SILENCE);
    stream = new EventSource(`${link}/events`);
    stream.onopen = () => pass({ opened: true });
    stream.onmessage = ({ data }) => pass(JSON.parse(data));
    stream.onerror = () => {
      stop();
      pass({ lost: true });
      expect(1000);
      ask("/panels").catch(check);
    };
  }
  function check(error) {
    if (error.status !== 404 || over) return;
    say("This link has ended. Ask the GM for a new one.", "failure");
    over = true;
    stop();
    channel.postMessage({ vacant: true });
    ended();
  }

  channel.onmessage = ({ data }) => {
    if (data.vacant) return stream || expect(0);
    if (data.opened) stop();
    hear(data);
  };
  addEventListener("pagehide", () => stream && channel.postMessage({ vacant: true }));
  addEventListener("online", lead);
  document.addEventListener("visibilitychange", () => document.hidden || lead());
  lead();
  return check;
}

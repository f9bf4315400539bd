// All text from the job goes in through textContent, never as markup.
const element = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });
const rows = (pairs) => pairs.filter(([, value]) => value).flatMap(([name, value]) => [element("dt", name), element("dd", value)]);
const mib = (bytes) => `${(bytes / 2 ** 20).toFixed(1)} MiB`;
const ms = (nanos) => `${(nanos / 1e6).toFixed(1)} ms`;

function card(file) {
  const seconds = Math.max(0, (Date.now() - Date.parse(file.since)) / 1000).toFixed(0);
  const last = file.last;
  const list = element("dl");
  list.append(...rows([
    ["Phase", `${file.phase} for ${seconds} s`],
    ["Awaited ranks", file.awaited],
    ["Arrived ranks", file.arrived],
    ["So far", `${file.collectives} collectives, ${file.commits} commits (${file.mode})`],
    ["I/O by", `node ${file.writingNodes}`],
    ["Last plan's domains", Object.entries(file.domains).map(([aggregator, count]) => `aggregator ${aggregator}: ${count}`).join(", ")],
    ["Last collective", last && `${mib(last.bytes)} in ${last.domains} domains; waited ${ms(last.waitNanos)}, planned ${ms(last.planNanos)}, moved ${ms(last.moveNanos)}`],
  ]));
  const section = Object.assign(element("section"), { className: file.awaited ? "waiting" : "" });
  section.append(element("h2", file.path), list);
  return section;
}

function showError(text) {
  Object.assign(document.getElementById("error"), { textContent: text, hidden: !text });
}

async function refresh() {
  try {
    const status = await (await fetch("files")).json();
    const metrics = await (await fetch("metrics")).text();
    const metric = (name) => Number(metrics.match(new RegExp(`^h5collective_${name} (.*)$`, "m"))[1]);
    document.getElementById("job").textContent = `node ${status.node} of ${status.nodes}, ${status.ranks} ranks`;
    document.getElementById("totals").replaceChildren(...rows([
      ["Written", mib(metric("written_bytes_total"))],
      ["Compression", metric("compression_ratio") && metric("compression_ratio").toFixed(2)],
      ["Network", mib(metric("network_bytes_total"))],
      ["Buffers in use", mib(metric("buffer_bytes"))],
    ]));
    const none = element("p", status.node === 0 ? "No file is open." : "Node 0 shows the files.");
    document.getElementById("files").replaceChildren(...(status.files.length ? status.files.map(card) : [none]));
    showError(status.lastError && `Last error: ${status.lastError}`);
  } catch {
    showError("The job does not answer: it has ended, or its nodes are still meeting.");
  }
  setTimeout(refresh, 1000);
}

refresh();

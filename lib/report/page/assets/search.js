// What the search box finds: jobs, hosts, switches and ports, by name, GUID, port number or port label.

const FEWEST_GUID_DIGITS = 6;  // of a part of a GUID; fewer would match by chance

// The hexadecimal digits of a GUID in any tool's spelling, or undefined.
function guidDigits(query) {
  let text = query.replace(/^["'(]+|["')]+$/g, "").replace(/^(\.\.|[hsr]-)?(0x)?/, "");
  const groups = text.replace(/^fe80:(:|(0+:){3})/, "").split(":");
  const width = { 4: 4, 8: 2 }[groups.length] ?? 0;
  text = groups.map((group) => group.padStart(width, "0")).join("").replace(/^0+(?=.{16})/, "");
  return /^[0-9a-f]{1,16}$/.test(text) ? text : undefined;
}

// Also as our messages write a name: "leaf-3" (0x0002c90200000010).
function unquoted(query) {
  return query.match(/^(["'])(.+)\1(?: \(0x[0-9a-f]+\))?$/)?.[2] ?? query;
}

// Each match is a node, with those of its cables that are meant.
function matchesByGuid(parts, fits) {
  return parts.nodes.flatMap((node) => {
    const cables = node.cables.filter(({ port }) => fits(node.guids?.[port]));
    if (cables.length > 0) return [{ node, cables }];
    return fits(node.guid) || fits(node.guids?.[0]) || fits(node.system) ? [{ node }] : [];
  });
}

// "gpu1" is the server's own name in "gpu1 mlx5_0", and only a part of "gpu10 mlx5_0".
function matchesByName(parts, query) {
  const whole = [], partial = [];
  for (const node of parts.nodes) {
    const names = [node.name, node.short, node.label].filter(Boolean).map((name) => name.toLowerCase());
    const isWhole = names.some((name) => [name, name.split(" ")[0], name.split(/[ .]/)[0]].includes(query));
    if (isWhole || names.some((name) => name.includes(query))) (isWhole ? whole : partial).push({ node });
  }
  const order = new Intl.Collator("en", { numeric: true });
  for (const matches of [whole, partial]) matches.sort((a, b) => order.compare(a.node.name, b.node.name));
  return { whole, partial };
}

function matchesOfNodes(parts, query) {
  const digits = guidDigits(query);
  const number = digits?.padStart(16, "0");
  const name = unquoted(query);
  let { whole, partial } = matchesByName(parts, name);
  // The scheduler's "gpu1.site.org" is the adapter's "gpu1 mlx5_0".
  const bare = name.replace(/^([^ .]+)\.[a-z][^ ]*/, "$1");
  if (whole.length + partial.length === 0 && bare !== name) ({ whole } = matchesByName(parts, bare));
  if (digits !== undefined) whole.push(...matchesByGuid(parts, (guid) => guid === number));
  if (whole.length + partial.length > 0 || !(digits?.length >= FEWEST_GUID_DIGITS)) return { whole, partial };
  return { whole, partial: matchesByGuid(parts, (guid) => guid?.includes(digits)) };
}

// "leaf-3 port 13", "leaf-3 13", "leaf-3[13]", "leaf-3:13", "leaf-3/13", "leaf-3 1/7/1", or a label alone.
function matchesOfPorts(parts, query) {
  const onPorts = (nodes, fits) =>
    nodes.map((node) => ({ node, cables: node.cables.filter(({ port }) => fits(node, port)) }));
  const hasLabel = (node, port, label) => node.labels?.[port]?.toLowerCase() === label;
  const labelled = onPorts(parts.nodes, (node, port) => hasLabel(node, port, query));
  const text = query.replace(/(port \d+) \[.*\]$/, "$1");
  // A description may hold any of the marks, so each way to part the text is tried.
  const forms = [/^(.+?) ?\[(.+)\]$/, /^(.+?) (?:port ?)?(\S+)$/, /^(.+):([^\s:]+)$/, /^(.+)\/(\d+)$/];
  return [...labelled, ...forms.flatMap((form) => {
    const [, name, wanted] = text.match(form) ?? [];
    if (name === undefined) return [];
    const { whole, partial } = matchesOfNodes(parts, name);
    const nodes = (whole.length > 0 ? whole : partial).map(({ node }) => node);
    return onPorts(nodes, (node, port) => String(port) === wanted || hasLabel(node, port, wanted));
  })];
}

// "4711" or "job 4711".
function jobResults(parts, query) {
  const name = unquoted(query.replace(/^job +/, ""));
  return parts.jobs.filter((job) => job.name.toLowerCase() === name && job.hosts.length > 0).map((job) => ({
    title: `Job ${job.name}`,
    detail: counted(job.hosts.length, "host"),
    at: parts.cables[job.hosts[0]].node,
    choice: () => jobChoice(parts, job, "ring"),
  }));
}

// The best first. Each has a `title`, a `detail`, the switch that it is `at`, and makes its `choice`.
function search(parts, text) {
  const query = text.trim().toLowerCase();
  if (query === "") return [];
  const { whole, partial } = matchesOfNodes(parts, query);
  const seen = new Set();
  const isNew = (part) => !seen.has(part) && seen.add(part);
  const results = [...whole, ...partial, ...matchesOfPorts(parts, query)].flatMap(({ node, cables }) => {
    if (!isSwitch(node) || cables) return (cables ?? node.cables).filter(isNew).map(portResult);
    if (!isNew(node)) return [];
    return [{ title: node.name, detail: `switch 0x${node.guid}`, at: node, choice: () => switchChoice(node) }];
  });
  return [...jobResults(parts, query), ...results];
}

function portResult(cable) {
  const { node, port, far, farPort } = cable;
  const farEnd = `${shortName(far)} ${portWords(far, farPort)}`;
  if (isSwitch(node)) {
    return { title: `${node.name} ${portWords(node, port)}`, detail: `to ${farEnd}`, at: node, choice: () => cablesChoice([cable]) };
  }
  return {
    title: node.cables.length > 1 ? `${node.name} ${portWords(node, port)}` : node.name,
    detail: `${kindWords(node)} on ${farEnd}`,
    at: far,
    choice: () => ({ ...cablesChoice([cable]), caption: hostCaption(node, [cable]) }),
  };
}


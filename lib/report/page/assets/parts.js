"use strict";

// The nodes, cables, gaps and jobs of one drawing, as drawing_data.cpp writes them, and the words for them.
// Their names are untrusted: they reach the document only as text nodes.
//
// A choice is what the drawing can show: `switches` to mark, `pairs` of switches whose line is marked,
// `tags` to write beside switches, `cables` to list, and a `caption`.
class Parts {
  constructor(data) {
    this.nodes = data.nodes.map((node) => ({ ...node, cables: [], gaps: [] }));
    this.switches = [];
    for (const node of this.nodes.filter(isSwitch)) this.switches[node.place] = node;

    // Each node holds its cables as seen from itself.
    this.cables = data.cables.map(([a, port, b, farPort, state, load, backLoad]) => {
      const cable = { node: this.nodes[a], port, far: this.nodes[b], farPort, state, load };
      cable.back = { node: cable.far, port: farPort, far: cable.node, farPort: port, state, load: backLoad, back: cable };
      cable.node.cables.push(cable);
      cable.far.cables.push(cable.back);
      return backLoad > load ? cable.back : cable;
    });
    for (const node of this.nodes) node.cables.sort((a, b) => a.port - b.port);

    this.gaps = data.gaps.map(([a, ports, b, farPorts, count]) => {
      const gap = { node: this.nodes[a], ports, far: this.nodes[b], farPorts, count };
      gap.node.gaps.push(gap);
      gap.far.gaps.push(gap);
      return gap;
    });
    this.jobs = data.jobs;
  }

  // `kind` and `index` are those of a link's target.
  choiceAt(kind, index) {
    if (kind === "node") return this.nodes[index] && nodeChoice(this.nodes[index]);
    if (kind === "cable") return this.cables[index] && cablesChoice([this.cables[index]]);
    if (kind === "ring" || kind === "alltoall") return this.jobs[index] && jobChoice(this, this.jobs[index], kind);
    return kind === "gap" && this.gaps[index] ? gapChoice(this.gaps[index]) : undefined;
  }
}

const MOST_JOB_TAGS = 12;
const isSwitch = (node) => node.place !== undefined;
const numberWords = (number) => number.toLocaleString("en-US");
const counted = (count, one, many = `${one}s`) => `${numberWords(count)} ${count === 1 ? one : many}`;
const shortName = (node) => node.label ?? (node.name || `0x${node.guid}`);
const fullName = (node) => `${node.name} (0x${node.guid})`;
const portWords = (node, port) => `port ${port}${node.labels?.[port] === undefined ? "" : ` [${node.labels[port]}]`}`;
const kindWords = (node) => (isSwitch(node) ? "switch" : node.service ? "aggregation node" : "host");

function switchChoice(node) {
  const hosts = node.cables.filter(({ far }) => kindWords(far) === "host").length;
  const links = node.cables.filter(({ far }) => isSwitch(far)).length;
  return {
    switches: [node],
    pairs: [],
    tags: [[node, node.label]],
    cables: node.cables,
    caption: `${fullName(node)}: ${counted(hosts, "host")}, ${counted(links, "cable")} to switches`,
  };
}

function nodeChoice(node) {
  return isSwitch(node) ? switchChoice(node) : { ...cablesChoice(node.cables), caption: hostCaption(node, node.cables) };
}

function hostCaption(node, cables) {
  const words = cables.map((cable) =>
    `${portWords(node, cable.port)} is on ${fullName(cable.far)} ${portWords(cable.far, cable.farPort)}, ${cable.state}`);
  return `${fullName(node)} ${words.join("; ")}`;
}

function linkCaption(cables) {
  const { node, far } = cables[0];
  const from = cables.map((cable) => portWords(node, cable.port)).join(", ");
  const to = cables.map((cable) => portWords(far, cable.farPort)).join(", ");
  const states = [...new Set(cables.map((cable) => cable.state))].join(" and ");
  const peak = (loads) => numberWords(Math.max(...loads));
  const load = cables[0].load === undefined ? "" : `; ${cables.length > 1 ? "highest " : ""}load ` +
    `${peak(cables.map((cable) => cable.load))}, and ${peak(cables.map((cable) => cable.back.load))} the other way`;
  return `${node.name} ${from} to ${far.name} ${to}: ${states}${load}`;
}

// The cables must all start at one node.
function cablesChoice(cables) {
  const ports = new Map();
  for (const { node, port, far } of cables.flatMap((cable) => [cable, cable.back])) {
    if (!isSwitch(node)) continue;
    ports.set(node, [...(ports.get(node) ?? []), portWords(node, port) + (isSwitch(far) ? "" : `: ${shortName(far)}`)]);
  }
  return {
    switches: [...ports.keys()],
    pairs: cables.filter(({ node, far }) => isSwitch(node) && isSwitch(far)).map(({ node, far }) => [node, far]),
    tags: [...ports].map(([node, words]) =>
      [node, `${node.label} ${words.length > 3 ? counted(words.length, "port") : words.join(", ")}`]),
    cables,
    caption: cables.length > 0 ? linkCaption(cables) : "",
    isLink: true,
  };
}

function jobChoice(parts, job, pattern) {
  const [hosts, links] = [job.hosts, job[pattern]].map((cables) => cables.map((index) => parts.cables[index]));
  const counts = new Map();
  for (const { node } of hosts) counts.set(node, (counts.get(node) ?? 0) + 1);
  return {
    switches: [...counts.keys()],
    pairs: links.map(({ node, far }) => [node, far]),
    tags: counts.size > MOST_JOB_TAGS ? [] : [...counts].map(([node, count]) => [node, `${node.label}: ${counted(count, "host")}`]),
    cables: [...hosts, ...links],
    caption: `Job ${job.name}: ${counted(hosts.length, "host")} on ${counted(counts.size, "switch", "switches")}; ` +
      `its ${pattern === "ring" ? "rings use" : "all-to-all uses"} ${counted(links.length, "cable")} between switches`,
    isLink: true,
  };
}

function gapChoice({ node, ports, far, farPorts, count }) {
  return {
    switches: [node, far],
    pairs: [[node, far]],
    tags: [[node, `${node.label} ${ports}?`], [far, `${far.label} ${farPorts}?`]],
    cables: node.cables.filter((cable) => cable.far === far),
    caption: `${counted(count, "missing cable")} (inferred), likely from ${node.name} ${ports} to ${far.name} ${farPorts}`,
    isLink: true,
  };
}


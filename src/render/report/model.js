/* What report.c wrote, with its references resolved. A member that is not known is absent. */

/**
 * @typedef {"info" | "warning" | "error"} Severity
 * @typedef {"plain" | "warning" | "error"} Tone
 * @typedef {number | [number] | null} Count In brackets if the counter is saturated.
 */

/**
 * Port 0 stands for its whole node.
 * @typedef {object} Port
 * @property {[number, number]} [to] The peer: its node's index, and its number.
 * @property {boolean} [is_far_end_unknown] It has a link, and who is behind it could not be read.
 * @property {string} [guid] If it is not the node's.
 * @property {number} [lid]
 * @property {number} [lmc]
 * @property {string} [state]
 * @property {string} [physical_state] Of a port without a link.
 * @property {number} [width]
 * @property {string} [speed]
 * @property {number} [load] In percent.
 * @property {number} [wait] In percent.
 * @property {Count[]} [counts] One for each of the report's counters.
 * @property {Count[]} [gains] The same over the window, if any rose.
 * @property {Record<string, string>} [details] Further properties, by their headings.
 * @property {Plane[]} [planes] Of an XDR switch or cable. They hold what was read.
 * @property {boolean} [is_left_out] The check is of some hosts, which do not depend on it.
 * @property {boolean} [is_plane] It is among the planes of a lower port.
 * @property {FabricNode} node Set here, as are those below.
 * @property {number} number
 * @property {Port} [peer]
 * @property {Finding[]} findings
 */

/** @typedef {Port & {plane: number, chip: string}} Plane A real port, and the GUID of its real node. */

/**
 * The kinds "absent" and "host" are made here, for what a finding or an event names and the fabric has no node for.
 * @typedef {object} FabricNode
 * @property {string} name
 * @property {string} [short_name] Without what a managed switch puts around its name.
 * @property {boolean} [is_name_vague]
 * @property {string} [description] If it is not the name.
 * @property {string} guid
 * @property {"switch" | "adapter" | "router" | "aggregation" | "absent" | "host"} kind
 * @property {number} tier 1 for a leaf; 0 if it is in none.
 * @property {Port[]} ports
 * @property {number} index Set here, as are those below.
 * @property {string} key What stands for it in an address. The next sweep gives it the same.
 * @property {string} title The short name, with the GUID where the text of a check has that too.
 * @property {string} [label] On its tile.
 * @property {FabricNode[]} [adapters] Of a host.
 */

/** @typedef {{guid: string | null, port: number, name: string, label?: string, module_serial?: string}} NamedPort */

/**
 * @typedef {object} Finding
 * @property {string} rule
 * @property {Severity} severity
 * @property {string} message
 * @property {string} advice
 * @property {{columns: {name: string, text: string}[]}} [plan]
 * @property {NamedPort[]} ports
 * @property {Port[]} places Set here, as are those below: one for each of its ports.
 * @property {Port[]} subjects The first of those, which it is about. It only touches the rest.
 * @property {boolean} isLink They are the ends of a cable that is there, was there or is planned.
 * @property {number} index
 * @property {string} key
 */

/**
 * @typedef {object} FabricReport
 * @property {string} title
 * @property {string} version
 * @property {number} swept_seconds Since the epoch; 0 if a file does not say.
 * @property {string} summary_text
 * @property {boolean} all
 * @property {boolean} complete
 * @property {{findings_accepted: number, job?: {}, rules_not_run: {rule: string, reason: string}[]}} summary
 * @property {Finding[]} findings
 * @property {number[]} subjects How many each finding has.
 * @property {boolean[]} are_links For each finding.
 * @property {string} work_csv
 * @property {number[]} work_reasons For each of its rows, the index of a finding.
 * @property {FabricHistory} [history]
 * @property {{sweep_time: string, interval_seconds: number, has_history: boolean}} [live] On a server's page.
 * @property {{key: string, help: string}[]} counters
 * @property {FabricNode[]} nodes
 * @property {Directory} directory Set here.
 */

/** @param {FabricNode[]} nodes */
function joinNodes(nodes) {
    const namesakes = groupBy(nodes, shortName);

    nodes.forEach((node, index) => {
        const isVague = node.is_name_vague || namesakes.get(shortName(node))?.length !== 1;

        node.index = index;
        node.title = isVague ? `${shortName(node)} (${node.guid})` : shortName(node);
        node.ports.forEach((port, number) => {
            port.node = node;
            port.number = number;
            port.peer = port.to && nodes[port.to[0]].ports[port.to[1]];
            port.findings = [];
            if (port.planes)
                for (const plane of port.planes) plane.node = node;
        });
    });
}

/** @param {FabricReport} report */
function placeFindings({findings, subjects, are_links, directory}) {
    findings.forEach((finding, index) => {
        finding.index = index;
        finding.places = finding.ports.map(named => directory.portOf(named));
        finding.subjects = finding.places.slice(0, subjects[index]);
        finding.isLink = isLink(finding.places) || (are_links[index] && finding.places.length === 2);
        finding.key = finding.rule + (finding.places.length ? `-at-${keyOfPort(finding.places[0])}` : "");
        for (const port of new Set(finding.places)) port.findings.push(finding);
    });
    for (const alike of groupBy(findings, finding => finding.key).values())
        alike.slice(1).forEach((finding, at) => finding.key += `~${at + 2}`);
}

/** @param {string} text */
function readReport(text) {
    /** @type {FabricReport} */
    const report = JSON.parse(text);

    joinNodes(report.nodes);
    report.directory = new Directory(report.nodes);
    placeFindings(report);
    return report;
}

/** Headings of a port's details. */
const PANEL = "On the panel", MODULE_SERIAL = "Module serial";

const naturalOrder = new Intl.Collator("en", {numeric: true});

/** @type {(a: FabricNode, b: FabricNode) => number} */
const byName = (a, b) => naturalOrder.compare(a.name, b.name) || a.index - b.index;

/** @param {FabricNode} node */
function peersOf(node) {
    return node.ports.flatMap(port => port.peer ?? []);
}

/**
 * Those of both ends of its link, worst first.
 * @param {Port} port
 */
function findingsAt(port) {
    return [...new Set([...port.findings, ...port.peer?.findings ?? []])].sort((a, b) => a.index - b.index);
}

/**
 * @param {Finding[]} findings
 * @returns {Tone}
 */
function toneOf(findings) {
    if (findings.some(finding => finding.severity === "error")) return "error";
    return findings.some(finding => finding.severity === "warning") ? "warning" : "plain";
}

/** @param {Port[]} places */
function isLink(places) {
    return places.length === 2 && places[0].peer === places[1];
}

/** @param {FabricNode} node */
function shortName(node) {
    return node.short_name ?? node.name;
}

/** @type {(node: FabricNode) => boolean} */
const isOffMap = node => node.kind === "absent" || node.kind === "host";

/** @type {(port: Port) => boolean} */
const isLeftOut = port => (port.planes ?? [port]).every(real => real.is_left_out);

/** @param {Port} port */
function nameOf(port) {
    return port.number ? `${port.node.title} port ${port.number}` : port.node.title;
}

/**
 * As on the panel, if that says more than its number.
 * @param {Port} port
 */
function cageOf(port) {
    return (port.planes?.[0] ?? port).details?.[PANEL];
}

/** @param {Port} port */
function fullNameOf(port) {
    return nameOf(port) + (cageOf(port) ? ` (cage ${cageOf(port)})` : "");
}

/**
 * With each plane of its own.
 * @param {FabricNode} node
 * @returns {Port[]}
 */
function realPortsOf(node) {
    return node.ports.flatMap(port => port.planes ?? port);
}

/** @param {Port} port */
function lidsOf({lid, lmc}) {
    return lid && lmc ? `${lid}–${lid + 2 ** lmc - 1}` : lid?.toString();
}

/**
 * @param {FabricNode} node
 * @param {(port: Port) => string | undefined} textOf
 */
function ofPorts(node, textOf) {
    return [...new Set(realPortsOf(node).map(textOf))].filter(Boolean).join(", ");
}

/**
 * Those of the node and of its links, worst first.
 * @param {FabricNode} node
 */
function findingsOfNode(node) {
    const all = node.ports.flatMap(port => port.peer?.findings.length ? findingsAt(port) : port.findings);
    return [...new Set(all)].sort((a, b) => a.index - b.index);
}

/** @param {Port} port */
function rateOf(port) {
    return port.width || port.speed ? `${port.width ?? "?"}x ${port.speed ?? "?"}` : "";
}

/* From what names a port to that port: in a finding, an event, a message or the address after "#". */

/**
 * What an address points at. "gone" says so if a later sweep no longer has it.
 * @typedef {{finding?: Finding, places: Port[], gone?: string}} Choice
 */

/** What a managed switch puts around its name. */
const MANAGED_NAME = /MF0;[^:;]+:[\w-]+(?:\/\w+)*/g;

/** @type {(letter: string) => string} So that no name can pass for the rest of an address. */
const escaped = letter => `%${letter.charCodeAt(0).toString(16)}`;

class Directory {
    /** @param {FabricNode[]} nodes */
    constructor(nodes) {
        this.nodes = nodes;
        /** By GUID; an XDR switch has one for each chip. */
        this.byGuid = groupBy(nodes, node => node.guid);
        /** @type {Map<string, FabricNode>} Hosts and absent nodes, by their keys. */
        this.offMap = new Map();
        this.byName = groupBy(nodes, node => node.name);
        /** @type {Map<string, FabricNode[]> | undefined} By the first word of their names, once a host is asked for. */
        this.byHost = undefined;

        for (const [guid, twins] of this.byGuid) {
            twins.forEach((node, at) => {
                node.key = at ? `${guid}.${at + 1}` : guid;
                if (at && node.title === twins[0].title) node.title += ` #${at + 1}`;
            });
        }
        for (const node of nodes)
            for (const {chip} of node.ports[0].planes ?? []) this.byGuid.set(chip, [node]);
    }

    /**
     * @param {"absent" | "host"} kind
     * @param {NamedPort} named
     */
    offMapNode(kind, {guid, name}) {
        const key = kind === "absent" && guid || `${kind}:${encodeURIComponent(name).replace(/[-~']/g, escaped)}`;
        const known = this.offMap.get(key);
        if (known) return known;

        const short = name.replace(/^MF0;([^:;]+):[\w-]+(?:\/U1)?$/, "$1");
        const title = guid && kind === "absent" && this.byName.has(name) ? `${short} (${guid})` : short;
        /** @type {FabricNode} */
        const node = {name, guid: guid ?? "", kind, tier: 0, ports: [], index: -1, key, title};

        node.ports[0] = {node, number: 0, findings: []};
        if (kind === "host") {
            this.byHost ??= groupBy(this.nodes, other => other.name.split(" ")[0]);
            node.adapters = this.byHost.get(name) ?? [];
        }
        if (!this.byName.has(name)) this.byName.set(name, [node]);
        this.offMap.set(key, node);
        return node;
    }

    /** @param {NamedPort} named */
    nodeOf(named) {
        const twins = this.byGuid.get(named.guid ?? "") ?? [];
        const node = twins.find(twin => twin.name === named.name) ?? twins[0];

        if (!node) return this.offMapNode("absent", named);
        // A host has no GUID, so one of its adapters lends it.
        const isHost = !named.port && node.kind !== "switch" && node.name.startsWith(`${named.name} `);
        return isHost ? this.offMapNode("host", named) : node;
    }

    /**
     * @param {NamedPort} named
     * @returns {Port}
     */
    portOf(named) {
        const node = this.nodeOf(named), number = named.port;

        if (isOffMap(node)) {
            const known = Object.entries(
                {[PANEL]: named.label !== String(number) && named.label, [MODULE_SERIAL]: named.module_serial});
            const details = Object.fromEntries(known.flatMap(([heading, text]) => text ? [[heading, text]] : []));
            return node.ports[number] ??= {node, number, details, findings: []};
        }
        // A plan may name a port that the node does not have.
        if (!node.ports[number]) return {node, number, findings: []};
        if (!node.ports[number].is_plane) return node.ports[number];
        return node.ports.find(port => port.planes?.some(plane => plane.number === number)) ?? node.ports[0];
    }

    /** @param {string} key */
    portAt(key) {
        const [, name, number] = /^(.*?)(?:-port-(\d+))?$/.exec(key) ?? [];
        const node = this.byGuid.get(name.slice(0, 18))?.find(twin => twin.key === name) ?? this.offMap.get(name);
        return node?.ports[Number(number ?? 0)] ?? node?.ports[0];
    }

    /**
     * A message, with switches called as the rest of the page calls them.
     * @param {string} text
     */
    retitled(text) {
        return text.replace(MANAGED_NAME, name => {
            const [node] = this.byName.get(name) ?? [];
            // The message has the GUID after a vague name already.
            return !node ? name : node.is_name_vague ? shortName(node) : node.title;
        });
    }
}

/** @type {(port: Port) => string} */
const keyOfPort = port => port.node.key + (port.number ? `-port-${port.number}` : "");

/** @type {(port: Port) => string} */
const addressOf = port => `#node-${keyOfPort(port)}`;

/**
 * On a server's page the findings come and go, so that a number would soon mean another.
 * @type {(report: FabricReport, finding: Finding) => string}
 */
const addressOfFinding = (report, finding) => `#finding-${report.live ? finding.key : finding.index + 1}`;

/**
 * @param {FabricReport} report
 * @param {string} address
 * @returns {Choice | undefined}
 */
function choiceAt(report, address) {
    const [, kind, key] = /^#(finding|node)-(.+)$/.exec(address) ?? [];
    if (!kind) return undefined;

    const finding =
        kind === "finding" && (report.findings[Number(key) - 1] ?? report.findings.find(each => each.key === key));
    if (finding) return {finding, places: finding.places};

    const [, rule, place] = kind === "finding" ? /^(.*?)(?:-at-(.*?))?(?:~\d+)?$/.exec(key) ?? [] : ["", "", key];
    const port = place ? report.directory.portAt(place) : undefined;
    const places = !port ? [] : port.peer ? [port, port.peer] : [port];

    if (rule) return report.live && {places, gone: `The latest sweep no longer finds ${rule} here.`};
    return port ? {places} : report.live && {places, gone: "The latest sweep did not find this node."};
}

/* Which switches belong together, from their cabling, and what to call them where there is little room. */

const LONGEST_LABEL = 20;

/**
 * @param {FabricNode} node
 * @param {number} tier
 */
function neighboursIn(node, tier) {
    /** @type {Set<FabricNode>} */
    const neighbours = new Set();
    for (const {peer} of node.ports)
        if (tier && peer?.node.tier === tier) neighbours.add(peer.node);
    return [...neighbours];
}

/**
 * Two switches are alike if they share half of their neighbours in the other tier: a stray cable joins no two pods.
 * @param {FabricNode[]} switches All of one tier.
 * @param {number} otherTier
 */
function cabledAlike(switches, otherTier) {
    const neighbours = new Map(switches.map(node => [node, neighboursIn(node, otherTier)]));
    const left = new Set(switches);
    const groups = [];

    for (const first of left) {
        const group = [first];
        left.delete(first);
        for (const node of group) {
            const own = neighbours.get(node) ?? [];
            const met = own.flatMap(neighbour => neighboursIn(neighbour, node.tier).filter(met => left.has(met)));
            for (const [other, meetings] of groupBy(met, other => other)) {
                if (2 * meetings.length < Math.max(own.length, neighbours.get(other)?.length ?? 0)) continue;
                left.delete(other);
                group.push(other);
            }
        }
        groups.push(group.sort(byName));
    }
    return groups;
}

/**
 * A tier's pods, which share what is below them; failing that its planes, which share what is above; else all as one.
 * @param {FabricNode[]} switches All of one tier, by name.
 */
function podsOf(switches) {
    const tier = switches[0].tier;
    const planes = cabledAlike(switches, tier + 1), pods = cabledAlike(switches, tier - 1);
    const planeOf = new Map(planes.flatMap((plane, index) => plane.map(node => [node, index])));
    const groups = [pods, planes].find(groups => 2 * groups.length <= switches.length) ?? [switches];

    return groups.map(group => group.sort((a, b) => (planeOf.get(a) ?? 0) - (planeOf.get(b) ?? 0)));
}

/**
 * Depth first, so that most neighbours stand side by side.
 * @param {FabricNode[]} nodes By name.
 */
function alongCables(nodes) {
    const left = new Set(nodes), stack = [...nodes].reverse(), order = [];

    for (let node = stack.pop(); node; node = stack.pop()) {
        if (!left.delete(node)) continue;
        order.push(node);
        stack.push(...peersOf(node).map(peer => peer.node).filter(other => left.has(other)).sort(byName).reverse());
    }
    return order;
}

/** @param {string[]} texts */
function commonStart(texts) {
    return texts.reduce((start, text) => {
        while (!text.startsWith(start)) start = start.slice(0, -1);
        return start;
    }, texts[0] ?? "");
}

/**
 * Cuts from the start, where names differ least, and between words if it can.
 * @param {string} text
 * @param {number} longest
 */
function shortened(text, longest) {
    const letters = [...text];
    return letters.length > longest ? "…" + letters.slice(1 - longest).join("").replace(/^\w{0,5}[ .-]/, "") : text;
}

/**
 * Where a name does not tell a node from the others, the end of its GUID does: as many digits as that takes.
 * @param {FabricNode[]} nodes
 */
function labelsOf(nodes) {
    const namesakes = groupBy(nodes, node => shortened(visible(shortName(node)), LONGEST_LABEL));
    const guids = [...new Set(nodes.map(node => node.guid))];
    let digits = 6;

    while (new Set(guids.map(guid => guid.slice(-digits))).size < guids.length) digits += 2;
    /** @type {(node: FabricNode) => string} */
    const guidEnd = node => (digits < 16 ? "0x…" : "0x") + node.key.slice(18 - digits);
    return new Map([...namesakes].flatMap(
        ([label, alike]) => alike.map(node => [node, alike.length > 1 ? guidEnd(node) : label])));
}

/**
 * The whole words that all their names start with, if there are any.
 * @param {FabricNode[]} nodes
 */
function captionOf(nodes) {
    const names = nodes.map(shortName), start = commonStart(names);
    const cutsWord = names.some(name => /[a-z\d]/i.test(name.charAt(start.length)));
    return nodes.length > 1 ? start.replace(cutsWord ? /[^a-z\d]*[a-z\d]*$/i : /[^a-z\d]*$/i, "") : "";
}

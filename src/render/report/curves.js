/* The shapes of cables, and of the bundles that stand for many. */

/** So many strands would fill the width of the map. */
const STRANDS_ACROSS = 200;

/** @typedef {{path: string, middle: Point}} Curve */

/**
 * @param {Point} from
 * @param {Point} pull1
 * @param {Point} pull2
 * @param {Point} to
 * @returns {Curve}
 */
function bezier(from, pull1, pull2, to) {
    const middle = (/** @type {"x" | "y"} */ axis) => (from[axis] + 3 * pull1[axis] + 3 * pull2[axis] + to[axis]) / 8;
    return {
        path: `M${from.x} ${from.y}C${pull1.x} ${pull1.y} ${pull2.x} ${pull2.y} ${to.x} ${to.y}`,
        middle: {x: middle("x"), y: middle("y")},
    };
}

/**
 * Upright at both ends, and pulled to that height between them.
 * @param {Point} from
 * @param {Point} to
 */
function slope(from, to, y = (from.y + to.y) / 2) {
    return bezier(from, {x: from.x, y}, {x: to.x, y}, to);
}

/**
 * Cables leave a tile side by side, in the order of where they go.
 * @param {Layout} layout
 * @param {Port & {peer: Port}} port
 */
function socketOf(layout, port) {
    const tile = layout.tileOf(port.node);
    const goesDown = (/** @type {Port} */ peer) => peer.node.tier < port.node.tier;
    const beside = peersOf(port.node).filter(peer => layout.isCable(peer) && goesDown(peer) === goesDown(port.peer));

    beside.sort((a, b) => layout.tileOf(a.node).x - layout.tileOf(b.node).x);
    const share = (beside.indexOf(port.peer) + 0.5) / beside.length;
    return {x: tile.x + tile.width * (0.15 + 0.7 * share), y: tile.y + (goesDown(port.peer) ? tile.height : 0)};
}

/**
 * In a ring, a cable leaves by the side that faces its pull.
 * @param {Box} tile
 * @param {Point} pull
 */
function edgeTowards(tile, pull) {
    const {x, y} = centreOf(tile);
    const share = Math.min(tile.width / 2 / Math.abs(pull.x - x), tile.height / 2 / Math.abs(pull.y - y), 1);
    return {x: x + share * (pull.x - x), y: y + share * (pull.y - y)};
}

/**
 * Across a ring. The longer it is the more it bends to the centre, and cables between the same two fan out.
 * @param {Layout} layout
 * @param {Port & {peer: Port}} port
 */
function chord(layout, port) {
    const near = layout.tileOf(port.node), far = layout.tileOf(port.peer.node);
    const a = centreOf(near), b = centreOf(far), length = Math.hypot(a.x - b.x, a.y - b.y);
    const parallel = port.node.ports.filter(other => other.peer?.node === far.node);
    const aside = GAP * (parallel.indexOf(port) - (parallel.length - 1) / 2) / length;
    const share = (0.95 - length / layout.bounds.width / 2) / 2;
    const pull = {x: share * (a.x + b.x) + aside * (a.y - b.y), y: share * (a.y + b.y) - aside * (a.x - b.x)};

    return bezier(edgeTowards(near, pull), pull, pull, edgeTowards(far, pull));
}

/**
 * @param {Layout} layout
 * @param {Port & {peer: Port}} port
 */
function cableCurve(layout, port) {
    if (!layout.tiers.length && port.node !== port.peer.node) return chord(layout, port);

    const from = socketOf(layout, port), to = socketOf(layout, {...port.peer, peer: port});
    const arch = Math.min(from.y, to.y) - 30 - Math.min(Math.abs(from.x - to.x) / 4, 80);
    return port.node.tier === port.peer.node.tier ? slope(from, to, arch) : slope(from, to);
}

/**
 * The cables between two pods make one bundle, as wide at each end as its share of that pod's cables.
 * @param {Layout} layout
 * @param {Pod[]} lower
 * @param {Pod[]} upper
 */
function bundlesPath(layout, lower, upper) {
    const podOf = new Map(upper.flatMap(pod => pod.tiles.map(tile => [tile, pod])));
    const bundles = lower.flatMap(from => {
        const ends = from.tiles.flatMap(tile => peersOf(tile.node)).filter(peer => layout.isCable(peer));
        const cables = groupBy(ends, peer => podOf.get(layout.tileOf(peer.node)));
        return upper.map(to => ({from, to, cables: cables.get(to)?.length ?? 0})).filter(bundle => bundle.cables);
    });
    const leaving = groupBy(bundles, bundle => bundle.from), arriving = groupBy(bundles, bundle => bundle.to);

    /** @type {(pod: Pod, bundle: typeof bundles[0], all?: typeof bundles) => number[]} */
    const span = (pod, bundle, all = []) => {
        const unit = 0.8 * pod.width / sumOf(all.map(each => each.cables));
        const left = pod.x + 0.1 * pod.width + unit * sumOf(all.slice(0, all.indexOf(bundle)).map(each => each.cables));
        return [left, left + unit * bundle.cables];
    };

    const strands = bundles.flatMap(bundle => {
        const [a, b] = span(bundle.from, bundle, leaving.get(bundle.from)), low = bundle.from.y;
        const [c, d] = span(bundle.to, bundle, arriving.get(bundle.to)), high = bundle.to.y + bundle.to.height;
        const length =
            Math.min(bundle.cables, Math.ceil(STRANDS_ACROSS * Math.min(b - a, d - c) / layout.bounds.width));

        return Array.from({length}, (_, strand) => {
            const share = (strand + 0.5) / length;
            return slope({x: a + share * (b - a), y: low}, {x: c + share * (d - c), y: high}).path;
        });
    });
    return strands.join("");
}

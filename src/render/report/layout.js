/* Where everything goes. A switch is a tile, and each adapter on it a cell of that tile. */

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 * @typedef {Box & {node: FabricNode, label: string, hosts: Port[]}} Tile
 * @typedef {Box & {tiles: Tile[], caption: string}} Pod
 * @typedef {{name: string, pods: Pod[], count: number, pitch: number}} Tier
 */

const LETTER_WIDTH = 7.9, LABEL_HEIGHT = 30, CELL_PITCH = 11, CELL_SIZE = 8, PADDING = 10, GAP = 12;

/** A tier of more switches than this wraps, and the cables between tiers are then drawn in bundles. */
const LONGEST_ROW = 16;

/** Width over height, of a usual window's map. */
const ASPECT = 1.4;

/** @type {(box: Box) => Point} */
const centreOf = box => ({x: box.x + box.width / 2, y: box.y + box.height / 2});

/** @type {(numbers: number[]) => number} */
const sumOf = numbers => numbers.reduce((sum, number) => sum + number, 0);

/** @type {(numbers: number[]) => number} */
const mostOf = numbers => numbers.reduce((most, number) => Math.max(most, number), -Infinity);

/** @param {Box[]} boxes */
function boundsOf(boxes) {
    const x = -mostOf(boxes.map(box => -box.x)), y = -mostOf(boxes.map(box => -box.y));
    const right = mostOf(boxes.map(box => box.x + box.width)), bottom = mostOf(boxes.map(box => box.y + box.height));
    return {x, y, width: right - x, height: bottom - y};
}

/**
 * @param {number} tier
 * @param {number} top
 */
function tierName(tier, top) {
    if (tier === 0) return "Apart";
    if (tier === 1) return "Leaf";
    if (top > 3) return `Tier ${tier}`;
    return tier === 2 ? "Spine" : "Core";
}

class Layout {
    /** @param {FabricNode[]} nodes */
    constructor(nodes) {
        const isFolded = (/** @type {FabricNode} */ node) =>
            node.kind !== "switch" && peersOf(node).some(peer => peer.node.kind === "switch");
        const drawn = nodes.filter(node => !isFolded(node)).sort(byName);

        /** @type {Map<FabricNode, Tile>} */
        this.tiles = new Map();
        /** @type {Map<Port, Box>} By the switch's port. */
        this.cells = new Map();
        /** @type {Tier[]} From the lowest; none if the fabric is no tree. */
        this.tiers = [];
        this.isWrapped = false;

        this.makeTiles(drawn);
        if (drawn.some(node => node.tier))
            this.placeInTiers(drawn);
        else
            this.placeInRing(alongCables(drawn).map(node => this.tileOf(node)));
        for (const tile of this.tiles.values()) this.placeCells(tile);
        this.bounds = boundsOf([...this.tiles.values(), ...this.tiers.flatMap(tier => tier.pods)]);
    }

    /** @param {FabricNode} node */
    tileOf(node) {
        const tile = this.tiles.get(node);
        if (!tile) throw new Error(`${node.name} has no tile`);
        return tile;
    }

    /**
     * Whether its link runs from tile to tile.
     * @param {Port} port
     * @returns {port is Port & {peer: Port}}
     */
    isCable(port) {
        return !!port.peer && this.tiles.has(port.node) && this.tiles.has(port.peer.node);
    }

    /**
     * The height from which a label can hang below it and cover no other tile, if there is one.
     * @param {Tile} tile
     */
    roomBelow(tile) {
        const foot = tile.y + tile.height, bottom = this.bounds.y + this.bounds.height;
        if (bottom - foot < LABEL_HEIGHT + GAP) return bottom;
        return this.isWrapped ? undefined : foot;
    }

    /** @param {FabricNode[]} nodes */
    makeTiles(nodes) {
        const labels = labelsOf(nodes);
        const isHost = (/** @type {Port} */ {peer, is_far_end_unknown}) =>
            peer ? !labels.has(peer.node) && peer.node.kind !== "aggregation" : is_far_end_unknown;

        for (const tier of groupBy(nodes, node => node.tier).values()) {
            const longest = mostOf(tier.map(node => labels.get(node)?.length ?? 0));
            const width = Math.max(longest * LETTER_WIDTH, 8 * CELL_PITCH) + 2 * PADDING;
            for (const node of tier) {
                const hosts = node.ports.filter(isHost), rows = Math.ceil(hosts.length / cellsAcross(width));
                const height = LABEL_HEIGHT + (rows && rows * CELL_PITCH + PADDING / 2);
                node.label = labels.get(node) ?? "";
                this.tiles.set(node, {x: 0, y: 0, width, height, node, label: node.label, hosts});
            }
        }
    }

    /** @param {Tile} tile */
    placeCells(tile) {
        const across = cellsAcross(tile.width);
        const left = centreOf(tile).x - (across * CELL_PITCH - (CELL_PITCH - CELL_SIZE)) / 2;

        tile.hosts.forEach((port, at) => this.cells.set(port, {
            x: left + at % across * CELL_PITCH,
            y: tile.y + LABEL_HEIGHT - 2 + Math.floor(at / across) * CELL_PITCH,
            width: CELL_SIZE,
            height: CELL_SIZE,
        }));
    }

    /** @param {Tile[]} tiles */
    placeInRing(tiles) {
        const pitch = mostOf(tiles.map(tile => Math.hypot(tile.width, tile.height))) + 2 * GAP;
        const radius = Math.max(pitch, pitch * tiles.length / (2 * Math.PI));

        tiles.forEach((tile, at) => {
            const angle = Math.PI + 2 * Math.PI * at / tiles.length;
            tile.x = ASPECT * radius * Math.cos(angle) - tile.width / 2;
            tile.y = radius * Math.sin(angle) - tile.height / 2;
        });
    }

    /** @param {FabricNode[]} nodes */
    placeInTiers(nodes) {
        const top = mostOf(nodes.map(node => node.tier));

        for (const [tier, members] of [...groupBy(nodes, node => node.tier)].sort((a, b) => a[0] - b[0])) {
            const pods = (tier ? podsOf(members) : [members]).map(pod => {
                const tiles = pod.map(node => this.tileOf(node));
                return {x: 0, y: 0, width: 0, height: 0, tiles, caption: captionOf(pod)};
            });
            for (const namesakes of groupBy(pods, pod => pod.caption).values())
                for (const pod of namesakes.length > 1 ? namesakes : []) pod.caption = "";
            const pitch = mostOf(members.map(node => this.tileOf(node).height)) + GAP;
            this.tiers.push({name: tierName(tier, top), pods, count: members.length, pitch});
        }

        const longest = mostOf(this.tiers.map(tier => tier.count));
        let best = {across: longest, size: Infinity};

        this.isWrapped = longest > LONGEST_ROW;
        for (let across = longest; this.isWrapped && across >= 4; across = Math.floor(across * 0.95)) {
            const {width, leastHeight} = this.stack(across), size = Math.max(width, leastHeight * ASPECT);
            if (size < best.size) best = {across, size};
        }
        this.stack(best.across);
        this.orderPods(best.across);
    }

    /**
     * Each pod moves over those that it serves.
     * @param {number} across
     */
    orderPods(across) {
        for (const tier of this.tiers.slice(1)) {
            const pulls = new Map(tier.pods.map(pod => {
                const below = pod.tiles.flatMap(({node}) => neighboursIn(node, node.tier - 1));
                return [pod, sumOf(below.map(node => this.tileOf(node).x)) / (below.length || 1)];
            }));
            // Planes that serve all pods alike keep the order of their names.
            const mean = sumOf([...pulls.values()]) / pulls.size, step = tier.pods[0].width;
            const placeOf = (/** @type {Pod} */ pod) => Math.round(((pulls.get(pod) ?? 0) - mean) / step);
            tier.pods.sort((a, b) => placeOf(a) - placeOf(b));
            this.stack(across);
        }
    }

    /**
     * Places the tiers, with about that many tiles side by side.
     * @param {number} across
     */
    stack(across) {
        const rows = this.tiers.map(tier => Math.ceil(tier.count / across));
        this.tiers.forEach((tier, at) => tier.pods.forEach(pod => fillPod(pod, rows[at], tier.pitch)));

        const width = mostOf(this.tiers.map(tier => sumOf(tier.pods.map(pod => pod.width + 3 * GAP))));
        const heights = this.tiers.map(tier => mostOf(tier.pods.map(pod => pod.height)));
        // The cables between tiers take what height a window has to spare.
        const gaps = this.tiers.length - 1, leastRise = Math.max(140, 0.3 * width / this.tiers.length);
        const rise = Math.max(leastRise, Math.min((width / ASPECT - sumOf(heights)) / (gaps || 1), 0.36 * width));
        let bottom = 0;

        this.tiers.forEach((tier, at) => {
            const spare = (width - sumOf(tier.pods.map(pod => pod.width))) / tier.pods.length;
            let x = spare / 2;
            for (const pod of tier.pods) {
                Object.assign(pod, {x, y: bottom - heights[at]});
                fillPod(pod, rows[at], tier.pitch);
                x += pod.width + spare;
            }
            bottom -= heights[at] + rise;
        });
        return {width, leastHeight: sumOf(heights) + gaps * leastRise};
    }
}

/** @param {number} width */
function cellsAcross(width) {
    return 4 * Math.floor((width - 2 * PADDING) / CELL_PITCH / 4);
}

/**
 * Puts its tiles in at most that many rows, and sizes it to hold them.
 * @param {Pod} pod
 * @param {number} rows
 * @param {number} down From one row to the next.
 */
function fillPod(pod, rows, down) {
    const across = Math.ceil(pod.tiles.length / rows);
    const right = pod.tiles[0].width + GAP;

    pod.tiles.forEach((tile, at) => {
        tile.x = pod.x + GAP + at % across * right;
        tile.y = pod.y + GAP + Math.floor(at / across) * down;
    });
    pod.width = GAP + across * right;
    pod.height = GAP + Math.ceil(pod.tiles.length / across) * down;
}

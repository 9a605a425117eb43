/* The map: the fabric in grey, its faults in colour, and what is chosen in ink. */

/**
 * Where a port shows on the map.
 * @typedef {{port: Port, box: Box, tile: Tile, curve?: Curve}} Spot
 */

/** Scales from which cells can be told apart, and labels read. */
const NEAR_SCALE = 0.24, LEGIBLE_SCALE = 0.5;

/** More cables than this are drawn as one shape, which takes no clicks. */
const MOST_CABLES = 800;

/** A finding with more places than this colours only those that it is about. */
const MOST_TOUCHED = 3;

/** @type {(box: Box, radius: number, kind: string) => SVGElement} */
const rectangle = ({x, y, width, height}, radius, kind) => svg("rect", {x, y, width, height, rx: radius, class: kind});

/** @type {(port: Port) => string} */
const scopeOf = port => isLeftOut(port) ? "left-out" : "";

class FabricMap {
    /**
     * @param {FabricReport} report
     * @param {{clicked: (port: Port | undefined) => void, moved: () => void}} listener
     */
    constructor(report, listener) {
        this.layout = new Layout(report.nodes);
        /** @type {WeakMap<EventTarget, Port>} */
        this.targets = new WeakMap();
        /** @type {Map<Box | Port, {spot: Spot, tone: Tone}>} By the tile or cell, or the first end of the cable. */
        this.faults = new Map();
        /** @type {Pin[]} */
        this.chosenPins = [];
        /** @type {Pin[]} */
        this.faultPins = [];

        this.draw(report.findings);
        this.camera = new Camera(byId("frame"), this.layout.bounds, {
            moved: () => {
                this.redraw();
                listener.moved();
            },
            clicked: target => listener.clicked(this.portAt(target)),
        });
        byId("frame").addEventListener("pointermove", event => this.showTip(event));
        byId("frame").addEventListener("pointerleave", () => byId("tip").hidden = true);
    }

    /** @param {Finding[]} findings */
    draw(findings) {
        for (const layer of byId("world").children) layer.replaceChildren();
        this.faults.clear();
        for (const finding of findings) this.noteFaults(finding);
        this.faultPins = [...this.faults.values()].map(({spot, tone}) => this.pinOn(spot, tone));
        if (this.layout.isWrapped) this.drawPods();
        this.drawCables();
        this.drawTiles();
    }

    /**
     * Takes a later sweep, and leaves the camera where it is.
     * @param {FabricReport} report
     */
    replace(report) {
        const {camera} = this, showsAll = camera.subject === camera.bounds;

        this.layout = new Layout(report.nodes);
        this.chosenPins = [];
        this.draw(report.findings);
        camera.bounds = this.layout.bounds;
        if (showsAll) camera.subject = camera.bounds;
        camera.refresh();
    }

    /**
     * An adapter shows where it is plugged in.
     * @param {Port} port
     * @returns {Spot[]}
     */
    spotsOf(port) {
        const tile = this.layout.tiles.get(port.node);

        if (port.node.adapters) return port.node.adapters.flatMap(adapter => this.spotsOf(adapter.ports[0]));
        if (!tile) {
            const peers = port.peer ? [port.peer] : peersOf(port.node);
            return peers.filter(peer => this.layout.tiles.has(peer.node)).flatMap(peer => this.spotsOf(peer));
        }
        if (!this.layout.isCable(port)) return [{port, tile, box: this.layout.cells.get(port) ?? tile}];
        if (!isFirstEnd(port)) return this.spotsOf(port.peer);

        const box = boundsOf([tile, this.layout.tileOf(port.peer.node)]);
        return [{port, tile, box, curve: cableCurve(this.layout, port)}];
    }

    /** @param {Port[]} places */
    spotsOfAll(places) {
        return [...groupBy(places.flatMap(port => this.spotsOf(port)), keyOfSpot).values()].map(same => same[0]);
    }

    /** @param {Finding} finding The worst come first, and keep their spots. */
    noteFaults(finding) {
        const tone = toneOf([finding]);
        // A switch that is gone or at fault is one fault, and none of each of its neighbours.
        const places = finding.places.length > MOST_TOUCHED ? finding.subjects : finding.places;

        for (const spot of tone === "plain" ? [] : this.spotsOfAll(places.filter(port => !isOffMap(port.node))))
            if (!this.faults.has(keyOfSpot(spot))) this.faults.set(keyOfSpot(spot), {spot, tone});
    }

    /** @param {Box | Port} key */
    toneAt(key) {
        return this.faults.get(key)?.tone ?? "plain";
    }

    /**
     * @param {Spot} spot
     * @param {Tone} tone
     * @returns {Pin}
     */
    pinOn({port, box, tile, curve}, tone) {
        const pin = {tone, port, at: centreOf(box)};

        if (curve && port.peer)
            return {...pin, at: curve.middle, label: `${tile.label} ↔ ${this.layout.tileOf(port.peer.node).label}`};
        if (box === tile) return {...pin, label: tile.label, corner: {x: tile.x + tile.width, y: tile.y}};

        const label = port.peer ? shortened(port.peer.node.title, LONGEST_CALLOUT) : `port ${port.number}`;
        return {...pin, label, foot: this.layout.roomBelow(tile)};
    }

    /**
     * @template {Element} Target
     * @param {Target} element
     * @param {Port} port
     */
    leadTo(element, port) {
        this.targets.set(element, port);
        return element;
    }

    /** @param {EventTarget | null} target */
    portAt(target) {
        return target ? this.targets.get(target) : undefined;
    }

    /**
     * @param {Port} port
     * @param {Curve} curve
     * @param {string} kind
     */
    cable(port, curve, kind) {
        const reach = this.leadTo(svg("path", {d: curve.path, class: "reach"}), port);
        return svg("g", {class: `cable ${kind}`}, svg("path", {d: curve.path}), reach);
    }

    drawPods() {
        const {layout} = this, {tiers} = layout;

        fill(byId("pods"), [
            ...tiers.slice(1).map(
                (upper, below) =>
                    svg("path", {d: bundlesPath(layout, tiers[below].pods, upper.pods), class: "bundle"})),
            ...tiers.flatMap(tier => tier.pods).map(pod => rectangle(pod, 12, "pod")),
        ]);
    }

    drawCables() {
        const {layout} = this, cables = [];

        for (const port of [...layout.tiles.keys()].flatMap(node => node.ports)) {
            if (!layout.isCable(port) || !isFirstEnd(port)) continue;
            if (!layout.isWrapped || port.peer.node.tier !== port.node.tier + 1)
                cables.push({port, curve: cableCurve(layout, port)});
        }
        if (cables.length > MOST_CABLES)
            fill(byId("cables"), [svg("path", {d: cables.map(({curve}) => curve.path).join(""), class: "bundle"})]);
        else
            fill(byId("cables"), cables.map(({port, curve}) => this.cable(port, curve, scopeOf(port))));
        // The worst go on top.
        for (const {spot, tone} of this.faults.values())
            if (spot.curve) byId("faults").prepend(this.cable(spot.port, spot.curve, tone));
    }

    drawTiles() {
        for (const tile of this.layout.tiles.values()) {
            const label = svg("text", {x: centreOf(tile).x, y: tile.y + LABEL_HEIGHT / 2}, tile.label);
            byId("tiles").append(
                this.leadTo(
                    rectangle(tile, 6, `tile ${this.toneAt(tile)} ${scopeOf(tile.node.ports[0])}`), tile.node.ports[0]),
                label);
        }
    }

    drawCells() {
        fill(byId("cells"), [...this.layout.cells].map(([port, cell]) => {
            const element =
                rectangle(cell, 2, `cell ${this.toneAt(cell)} ${port.peer ? "" : "unknown"} ${scopeOf(port)}`);
            return this.leadTo(element, port.peer?.node.ports[0] ?? port);
        }));
    }

    /**
     * @param {Spot[]} spots
     * @param {string} kind
     */
    cablesOf(spots, kind) {
        return spots.map(({port, curve}) => curve && this.cable(port, curve, `${this.toneAt(port)} ${kind}`));
    }

    /**
     * The tiles that they lie on, or run between.
     * @param {Spot[]} spots
     */
    tilesOf(spots) {
        return [...new Set(spots.flatMap(
            ({port, tile}) => this.layout.isCable(port) ? [tile, this.layout.tileOf(port.peer.node)] : [tile]))];
    }

    /**
     * Picks out these ports and nodes, and gives the box that holds them.
     * @param {Port[]} places
     */
    choose(places) {
        const spots = this.spotsOfAll(places), isOneNode = places.length === 1 && !places[0].number;
        const cables = isOneNode ? this.spotsOfAll(places[0].node.ports).filter(spot => spot.curve) : [];

        fill(byId("attached"), this.cablesOf(cables, ""));
        fill(byId("chosen"), [
            ...this.cablesOf(spots, "is-main"),
            ...this.tilesOf([...spots, ...cables]).map(tile => rectangle(tile, 6, "outline")),
            ...spots.map(({box, tile, curve}) => !curve && rectangle(box, box === tile ? 6 : 2, "outline is-main")),
        ]);
        byId("map").classList.toggle("has-choice", spots.length > 0);
        this.chosenPins = spots.map(spot => this.pinOn(spot, this.toneAt(keyOfSpot(spot))));
        this.redraw();
        return spots.length ? boundsOf(this.tilesOf(spots)) : undefined;
    }

    /** @param {boolean} isLegible */
    placeSigns(isLegible) {
        const signs = new Signs(this.camera, isLegible);
        /** @type {(pins: Pin[]) => Pin[]} */
        const put = pins => signs.putPins(pins, (element, port) => this.leadTo(element, port));

        for (const tier of this.layout.tiers) signs.putTier(tier);

        const chosen = put(this.chosenPins), faults = put(this.faultPins);
        signs.putCallouts(this.chosenPins.length ? chosen : faults);
        for (const pod of this.layout.isWrapped ? this.layout.tiers.flatMap(tier => tier.pods) : [])
            signs.putCaption(pod);
        return signs.elements;
    }

    redraw() {
        const {x, y, scale} = this.camera, isLegible = scale >= LEGIBLE_SCALE, signs = this.placeSigns(isLegible);

        // A large fabric opens too far out to show its thousands of cells, and sooner without them.
        if (scale >= NEAR_SCALE && !byId("cells").firstChild) this.drawCells();
        byId("world").setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
        byId("map").classList.toggle("is-far", scale < NEAR_SCALE);
        byId("map").classList.toggle("is-legible", isLegible);
        byId("tip").hidden = true;
        fill(byId("signs"), signs);
    }

    /** @param {PointerEvent} event */
    showTip(event) {
        const port = this.portAt(event.target), tip = byId("tip"), frame = byId("frame");

        tip.hidden = !port;
        if (!port) return;
        fill(tip, [nameOf(port) + (port.peer ? ` ↔ ${nameOf(port.peer)}` : "")]);

        const {x, y} = this.camera.pointOf(event);
        tip.style.left = `${Math.min(x + 12, frame.clientWidth - tip.offsetWidth)}px`;
        tip.style.top = `${Math.min(y + 16, frame.clientHeight - tip.offsetHeight)}px`;
    }
}

/** @param {Spot} spot */
function keyOfSpot(spot) {
    return spot.curve ? spot.port : spot.box;
}

/**
 * Of a cable's two ends, the lower one.
 * @param {Port & {peer: Port}} port
 */
function isFirstEnd({node, number, peer}) {
    return (node.tier - peer.node.tier || node.index - peer.node.index || number - peer.number) <= 0;
}

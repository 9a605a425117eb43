/* What keeps its size at any zoom: pins on faults, and names. A sign that would cover another gives way. */

/**
 * @typedef {object} Pin
 * @property {Point} at
 * @property {Tone} tone
 * @property {Port} port
 * @property {string} label
 * @property {Point} [corner] On a tile: where it stands while the tile's own label can be read.
 * @property {number} [foot] On a cell: the height from which its label may hang, clear of the tiles.
 */

const PIN_SIZE = 12, SIGN_HEIGHT = 18, SIGN_LETTER_WIDTH = 6.4, LONGEST_CALLOUT = 32, MOST_PINS = 400;

/** More names than this would hide the map: they come when the user has zoomed in. */
const MOST_CALLOUTS = 12;

/** @type {(a: Box, b: Box) => boolean} */
const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

class Signs {
    /**
     * @param {Camera} camera
     * @param {boolean} isLegible Whether the labels of tiles show.
     */
    constructor(camera, isLegible) {
        this.isLegible = isLegible;
        this.camera = camera;
        this.room = {x: 0, y: 0, width: camera.frame.clientWidth, height: camera.frame.clientHeight};
        /** @type {Box[]} */
        this.taken = [];
        /** @type {HTMLElement[]} */
        this.elements = [];
    }

    /**
     * @param {Box} box
     * @param {() => HTMLElement} make
     */
    put(box, make) {
        if (!overlap(box, this.room) || this.taken.some(other => overlap(box, other))) return false;

        const element = make();
        Object.assign(element.style, {left: `${box.x}px`, top: `${box.y}px`, minWidth: `${box.width}px`});
        this.taken.push(box);
        this.elements.push(element);
        return true;
    }

    /**
     * Gives those that found room.
     * @param {Pin[]} pins The most important first.
     * @param {(element: HTMLElement, port: Port) => HTMLElement} leadTo
     */
    putPins(pins, leadTo) {
        return pins.filter(pin => {
            const {x, y} = this.camera.toScreen(this.isLegible && pin.corner || pin.at);
            const box = {x: x - PIN_SIZE / 2, y: y - PIN_SIZE / 2, width: PIN_SIZE, height: PIN_SIZE};
            const make = () => leadTo(html("i", {class: `badge pin ${pin.tone}`}), pin.port);
            return this.taken.length < MOST_PINS && this.put(box, make);
        });
    }

    /** @param {Pin[]} pins */
    putCallouts(pins) {
        const unnamed = pins.filter(pin => !(this.isLegible && pin.corner));
        for (const pin of unnamed.length > MOST_CALLOUTS ? [] : unnamed) this.hangCallout(pin) || this.putCallout(pin);
    }

    /**
     * @param {Pin} pin
     * @param {(width: number) => number[][]} choices Its upper left corners, the best first.
     */
    putLabel(pin, choices) {
        const width = pin.label.length * SIGN_LETTER_WIDTH + 12;
        const make = () => html("span", {class: `callout ${pin.tone}`}, pin.label);
        const inView = choices(width).filter(([x]) => x >= 0 && x + width <= this.room.width);

        return inView.find(([x, y]) => this.put({x, y, width, height: SIGN_HEIGHT}, make));
    }

    /** @param {Pin} pin */
    putCallout(pin) {
        const {x, y} = this.camera.toScreen(pin.at), level = y - SIGN_HEIGHT / 2, above = y - 10 - SIGN_HEIGHT;
        this.putLabel(
            pin, width => [[x + 10, level], [x - 10 - width, level], [x - width / 2, y + 10], [x - width / 2, above]]);
    }

    /** @param {Pin} pin */
    hangCallout(pin) {
        if (pin.foot === undefined) return false;

        const {x, y} = this.camera.toScreen(pin.at), top = this.camera.toScreen({x, y: pin.foot}).y + 8;
        const rows = [0, 1, 2].map(row => top + row * (SIGN_HEIGHT + 4)), shifts = [0.5, 0.9, 0.1];
        const corner = this.putLabel(pin, width => rows.flatMap(row => shifts.map(shift => [x - shift * width, row])));
        const stem = html("i", {class: `stem ${pin.tone}`});

        if (!corner) return false;
        Object.assign(stem.style, {left: `${x - 0.5}px`, top: `${y}px`, height: `${corner[1] - y}px`});
        this.elements.unshift(stem);
        return true;
    }

    /** @param {Tier} tier */
    putTier(tier) {
        const bounds = boundsOf(tier.pods), height = 32;
        const top = Math.max(this.camera.toScreen(bounds).y, 0);
        const bottom = Math.min(this.camera.toScreen({x: 0, y: bounds.y + bounds.height}).y, this.room.height);
        const x = Math.max(this.camera.toScreen(this.camera.bounds).x - MARGIN.left, 0) + 16;
        const make = () => html("span", {class: "tier"}, html("b", {}, tier.name), tier.count.toLocaleString("en"));

        if (top < bottom) this.put({x, y: (top + bottom - height) / 2, width: 40, height}, make);
    }

    /** @param {Pod} pod */
    putCaption(pod) {
        const {x, y} = this.camera.toScreen({x: centreOf(pod).x, y: pod.y + pod.height});
        const width = pod.caption.length * SIGN_LETTER_WIDTH;

        if (width && width < (pod.width + 3 * GAP) * this.camera.scale)
            this.put(
                {x: x - width / 2, y: y + 3, width, height: 16}, () => html("span", {class: "caption"}, pod.caption));
    }
}

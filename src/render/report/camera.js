/* Zoom and pan, by mouse, touch and keyboard. */

const CLOSEST = 4, ZOOM_STEP = 1.5, PAN_STEP = 80, CLICK_SLACK = 4;

/** Room for the names of the tiers, and for signs at the edges. */
const MARGIN = {
    left: 68,
    right: 20,
    y: 36
};

/** @typedef {{x: number, y: number, scale: number, subject?: Box, isHeld: boolean}} Viewpoint */

class Camera {
    /**
     * @param {HTMLElement} frame
     * @param {Box} bounds
     * @param {{moved: () => void, clicked: (target: EventTarget | null) => void}} listener
     */
    constructor(frame, bounds, listener) {
        this.frame = frame;
        this.bounds = bounds;
        this.listener = listener;
        // From afar until it is told what to show, so that nothing is drawn for a close view.
        this.scale = this.x = this.y = 0;
        /** @type {Box | undefined} What stays in view when the frame changes size, until the user moves. */
        this.subject = bounds;
        /** After a click on the map, the details that open must not rescale it. */
        this.isHeld = false;

        new ResizeObserver(() => this.refresh()).observe(frame);
        frame.addEventListener("wheel", event => this.onWheel(event), {passive: false});
        frame.addEventListener("keydown", event => this.onKey(event));
        this.followPointers();
    }

    refresh() {
        if (this.subject && !this.isHeld)
            this.show(this.subject);
        else
            this.listener.moved();
    }

    /** @returns {Viewpoint} */
    viewpoint() {
        return {x: this.x, y: this.y, scale: this.scale, subject: this.subject, isHeld: this.isHeld};
    }

    /** @param {Viewpoint} viewpoint */
    returnTo(viewpoint) {
        Object.assign(this, viewpoint);
        this.refresh();
    }

    /** @param {Point} point */
    toScreen(point) {
        return {x: point.x * this.scale + this.x, y: point.y * this.scale + this.y};
    }

    /** @param {MouseEvent} event */
    pointOf(event) {
        const {left, top} = this.frame.getBoundingClientRect();
        return {x: event.clientX - left, y: event.clientY - top};
    }

    /** @param {Box} box */
    scaleToFit(box) {
        const width = this.frame.clientWidth - MARGIN.left - MARGIN.right;
        const height = this.frame.clientHeight - 2 * MARGIN.y;
        return Math.min(Math.max(width, 1) / box.width, Math.max(height, 1) / box.height, 1.25);
    }

    /** @param {Box} box */
    show(box) {
        const whole = this.scaleToFit(this.bounds);
        const closest = this.scaleToFit(box), gainsNames = whole < LEGIBLE_SCALE && closest >= LEGIBLE_SCALE;
        // Zooming in a little would only cut off the edges.
        const shown = closest < 1.2 * whole && !gainsNames ? this.bounds : box, centre = centreOf(shown);

        this.scale = this.scaleToFit(shown);
        this.isHeld = false;
        this.x = (this.frame.clientWidth + MARGIN.left - MARGIN.right) / 2 - centre.x * this.scale;
        this.y = this.frame.clientHeight / 2 - centre.y * this.scale;
        this.subject = box;
        this.listener.moved();
    }

    /**
     * Keeps the scale, and moves only if the details have opened over the box.
     * @param {Box} box
     */
    holdOn(box) {
        const hidden = this.toScreen(centreOf(box)).x + PAN_STEP - this.frame.clientWidth;

        this.isHeld = true;
        if (hidden > PAN_STEP / 2) this.x -= hidden;
        this.listener.moved();
    }

    /**
     * Some of the fabric always stays in view.
     * @param {number} right
     * @param {number} down
     */
    pan(right, down) {
        const {x, y, width, height} = this.bounds;
        /** @type {(offset: number, start: number, size: number, room: number) => number} */
        const within = (offset, start, size, room) =>
            Math.min(Math.max(offset, PAN_STEP - (start + size) * this.scale), room - PAN_STEP - start * this.scale);

        this.x = within(this.x + right, x, width, this.frame.clientWidth);
        this.y = within(this.y + down, y, height, this.frame.clientHeight);
        this.subject = undefined;
        this.listener.moved();
    }

    /** @param {number} factor */
    zoom(factor, around = {x: this.frame.clientWidth / 2, y: this.frame.clientHeight / 2}) {
        const scale = Math.min(Math.max(this.scale * factor, this.scaleToFit(this.bounds) / ZOOM_STEP), CLOSEST);
        const growth = scale / this.scale - 1;

        this.scale = scale;
        this.pan(growth * (this.x - around.x), growth * (this.y - around.y));
    }

    /** @param {WheelEvent} event */
    onWheel(event) {
        // A pinch on a touchpad comes as small steps with the control key.
        const pixels = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 4 : 1);
        event.preventDefault();
        this.zoom(Math.exp(-pixels / 400), this.pointOf(event));
    }

    /** @param {KeyboardEvent} event */
    onKey(event) {
        /** @type {Record<string, [number, number] | undefined>} */
        const arrows = {ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1]};
        const arrow = arrows[event.key];

        if (!arrow || event.altKey || event.metaKey) return;
        event.preventDefault();
        this.pan(arrow[0] * PAN_STEP, arrow[1] * PAN_STEP);
    }

    followPointers() {
        /** @type {Map<number, Point>} */
        const held = new Map();
        /** @type {EventTarget | null} */
        let pressed = null;
        let travelled = 0;

        this.frame.addEventListener("pointerdown", event => {
            if (event.button) return;
            travelled = held.size ? Infinity : 0;
            pressed = event.target;
            held.set(event.pointerId, this.pointOf(event));
            this.frame.setPointerCapture(event.pointerId);
        });
        this.frame.addEventListener("pointermove", event => {
            const last = held.get(event.pointerId), now = this.pointOf(event);
            if (!last) return;
            held.set(event.pointerId, now);
            travelled += Math.hypot(now.x - last.x, now.y - last.y);

            const other = [...held.values()].find(point => point !== now);
            const apart = (/** @type {Point} */ a, /** @type {Point} */ b) => Math.hypot(a.x - b.x, a.y - b.y) || 1;
            if (other)
                this.zoom(apart(now, other) / apart(last, other), other);
            else if (travelled > CLICK_SLACK)
                this.pan(now.x - last.x, now.y - last.y);
        });
        this.frame.addEventListener("pointerup", event => {
            if (held.delete(event.pointerId) && travelled <= CLICK_SLACK) this.listener.clicked(pressed);
        });
        this.frame.addEventListener("pointercancel", event => held.delete(event.pointerId));
    }
}

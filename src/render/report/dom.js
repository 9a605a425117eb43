/* Elements are made here and nowhere else, and never from markup: so a name stays text. */

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * Spells out the characters that would hide, or reverse the text after them.
 * @param {string} text
 */
function visible(text) {
    return text.replace(
        /[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g,
        found => "\\u" + found.charCodeAt(0).toString(16).padStart(4, "0"));
}

/**
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {Child[]} children
 */
function fill(parent, children) {
    parent.replaceChildren();
    for (const child of children)
        if (child) parent.append(typeof child === "string" ? visible(child) : child);
    return parent;
}

/**
 * @template {Element} Made
 * @param {Made} element
 * @param {Record<string, string | number>} attributes
 */
function withAttributes(element, attributes) {
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
    return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
function html(tag, attributes = {}, ...children) {
    return fill(withAttributes(document.createElement(tag), attributes), children);
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
function svg(tag, attributes = {}, ...children) {
    return fill(withAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), children);
}

/** @param {string} id */
function byId(id) {
    const element = document.getElementById(id);
    if (!element) throw new Error(`the page has no #${id}`);
    return element;
}

/** @param {string} tone */
function badge(tone) {
    return html("i", {class: `badge ${tone}`, role: "img", "aria-label": tone});
}

/**
 * @param {number} count
 * @param {string} one
 */
function counted(count, one, several = one + "s") {
    return `${count.toLocaleString("en")} ${count === 1 ? one : several}`;
}

/**
 * In the order in which the keys first appear.
 * @template Item, Key
 * @param {Iterable<Item>} items
 * @param {(item: Item) => Key} keyOf
 */
function groupBy(items, keyOf) {
    /** @type {Map<Key, Item[]>} */
    const groups = new Map();
    for (const item of items) {
        const key = keyOf(item), group = groups.get(key) ?? [];
        group.push(item);
        groups.set(key, group);
    }
    return groups;
}

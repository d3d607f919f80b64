// Draws the charts that charts/site.py describes. A pointer, a tap or the arrow keys name a point.
"use strict";

floorboard.Chart = class {
  static ROW_HEIGHT = 21;
  static OPTIONS = { mode: "vega", renderer: "svg", actions: false, tooltip: false, defaultStyle: false, logLevel: 1 };

  // Vega is large, so it is loaded only once the tables are up.
  static ready = new Promise((done) => addEventListener("load", done)).then(() => floorboard.load("static/charting"));

  constructor(holder) {
    const { element } = floorboard;
    this.holder = holder;
    this.canvas = element("div");
    this.ring = element("span", { className: "ring", hidden: true });
    this.tip = element("div", { className: "tip", role: "status" });
    Object.assign(holder, { role: "group", tabIndex: 0, ariaDescription: "The arrow keys move between the points." });
    this.canvas.addEventListener(
      "pointermove",
      (event) => event.pointerType === "mouse" && this.name(this.nearest(event)),
    );
    this.canvas.addEventListener("pointerdown", (event) => (this.isMouse = event.pointerType === "mouse"));
    this.canvas.addEventListener("click", (event) => {
      this.name(this.nearest(event));
      if (this.isMouse) this.tip.querySelector("a")?.click();
    });
    holder.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && this.name(null));
    holder.addEventListener(
      "focus",
      () => holder.matches(":focus-visible") && this.name(this.active ?? this.dots()[0]),
    );
    holder.addEventListener("focusout", (event) => holder.contains(event.relatedTarget) || this.name(null));
    holder.addEventListener("keydown", (event) => this.pressed(event));
    new ResizeObserver(() => this.last && holder.clientWidth !== this.width && this.draw(...this.last)).observe(holder);
    holder.closest("details")?.addEventListener("toggle", () => this.width === null && this.draw(...this.last));
  }

  // `data` has the drawing's tables, of which `points` is the one that is named.
  draw(name, data, signals = {}) {
    const asked = (this.last = [name, data, signals]);
    this.width = this.holder.clientWidth;
    if (!this.holder.checkVisibility()) return void (this.width = null); // it is drawn when it is opened
    this.drawing = Promise.all([floorboard.Chart.ready, this.drawing]).then(
      ([drawings]) => asked === this.last && this.render(drawings[name], ...asked),
    );
  }

  async render(drawing, name, data, signals) {
    const { padding, data: tables } = drawing;
    if (name !== this.drawn) {
      this.view?.finalize();
      this.holder.replaceChildren(this.canvas, this.ring, this.tip);
      this.view = (await vegaEmbed(this.canvas, drawing, floorboard.Chart.OPTIONS)).view;
      Object.assign(this.canvas, { role: null, ariaLabel: null, ariaRoleDescription: null, ariaHidden: "true" });
      this.drawn = name;
    }
    const rowsHigh = floorboard.Chart.ROW_HEIGHT * Math.max(data.points.length, 3);
    this.view.width(Math.max(this.width - padding.left - padding.right, 50));
    this.view.height(name === "intervals" ? rowsHigh : this.holder.clientHeight - padding.top - padding.bottom);
    for (const table of tables.filter(({ source }) => !source))
      this.view.data(
        table.name,
        (data[table.name] ?? []).map((row) => ({ ...row })),
      );
    for (const [signal, value] of Object.entries(signals)) this.view.signal(signal, value);
    this.name(null);
    await this.view.runAsync();
    this.hideMisleadingNames();
    this.canvas.style.visibility = data.points.length ? "" : "hidden";
    this.holder.dataset.points = data.points.length;
  }

  // A reader takes a name to be that of the nearest dot, and two names that touch to be one.
  hideMisleadingNames() {
    const dots = this.dots().map((dot) => ({ datum: dot.__data__.datum, box: dot.getBoundingClientRect() }));
    const kept = [];
    for (const text of this.canvas.querySelectorAll(".names text:not([opacity='0'])")) {
      const { left, right, top, bottom } = text.getBoundingClientRect();
      const distanceTo = ({ box }, x = box.x + box.width / 2, y = box.y + box.height / 2) =>
        Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));
      const isOwn = ({ datum }) => datum.name === text.__data__.datum.name;
      const own = distanceTo(dots.find(isOwn));
      const touches = (it) => it.left < right + 6 && left < it.right + 6 && it.top < bottom - 3 && top < it.bottom - 3;
      const isClear = !dots.some((dot) => !isOwn(dot) && distanceTo(dot) < own + 3) && !kept.some(touches);
      text.style.visibility = isClear ? "" : "hidden";
      if (isClear) kept.push({ left, right, top, bottom });
    }
  }

  // From left to right, or down the rows.
  dots() {
    const dots = [...this.canvas.querySelectorAll(".dots_marks path")];
    return this.drawn === "intervals"
      ? dots
      : dots.sort((a, b) => a.__data__.x - b.__data__.x || a.__data__.y - b.__data__.y);
  }

  centre({ __data__: { x, y } }) {
    const { left, top } = this.view.padding();
    return [x + left, y + top];
  }

  nearest({ clientX, clientY }) {
    const box = this.holder.getBoundingClientRect();
    const isRows = this.drawn === "intervals";
    let [best, least] = [null, isRows ? floorboard.Chart.ROW_HEIGHT / 2 : 28];
    for (const dot of this.dots()) {
      const [x, y] = this.centre(dot);
      const distance = Math.hypot(isRows ? 0 : box.left + x - clientX, box.top + y - clientY);
      if (distance <= least) [best, least] = [dot, distance];
    }
    return best;
  }

  pressed(event) {
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      const dots = this.dots();
      this.name(dots.at((dots.indexOf(this.active) + step) % dots.length));
    } else if (event.key === "Enter" && event.target === this.holder) this.tip.querySelector("a")?.click();
    else if (event.key === "Escape") this.name(null);
  }

  name(dot) {
    if (dot === this.active) return;
    const { element } = floorboard;
    const point = dot?.__data__.datum;
    this.active = dot;
    this.ring.hidden = !dot;
    this.canvas.style.cursor = point?.page ? "pointer" : "";
    if (!dot) return this.tip.replaceChildren();
    const title = point.page
      ? element("a", { href: floorboard.root + point.page }, point.name)
      : element("b", {}, point.name);
    this.tip.replaceChildren(title, element("small", {}, point.about));
    const [x, y] = this.centre(dot);
    Object.assign(this.ring.style, { left: `${x}px`, top: `${y}px` });
    const left = Math.max(0, Math.min(x - this.tip.offsetWidth / 2, this.width - this.tip.offsetWidth));
    Object.assign(this.tip.style, { left: `${left}px`, top: `${y - this.tip.offsetHeight - 12}px` });
  }
};

for (const holder of document.querySelectorAll("[data-drawing]")) {
  new floorboard.Chart(holder).draw(holder.dataset.drawing, JSON.parse(holder.firstElementChild.textContent));
}

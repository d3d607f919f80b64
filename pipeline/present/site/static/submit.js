// Writes the commands for the model in the form.
"use strict";
(() => {
  const { element, sayRead, shellWord } = floorboard;
  const form = document.getElementById("controls");
  const targets = JSON.parse(document.getElementById("targets").textContent);
  const block = document.querySelector("#record .command");
  const bracketOf = ({ brackets }, architecture) => brackets[architecture] ?? brackets["*"];

  function show(id, commands, isReady) {
    const blocks = commands.map((command) => {
      const made = block.cloneNode(true);
      made.querySelector("code").textContent = command;
      made.querySelector("button").disabled = !isReady;
      return made;
    });
    document.getElementById(id).replaceChildren(...blocks);
  }

  // The folder in which `record` files a model's runs.
  function folder(model) {
    const plain = model.replaceAll("/", "__").replace(/[^\p{L}\p{N}._-]/gu, "_");
    return plain.slice(-100).replace(/^[._-]+|[._-]+$/g, "") || "model";
  }

  function outcome(target, architecture) {
    const needs = `A rank needs ${target.min_benchmarks} of its benchmarks.`;
    const bracket = bracketOf(target, architecture);
    if (bracket)
      return `It will be ${bracket === "all" ? "on" : `in the ${bracket} bracket of`} “${target.title}”. ${needs}`;
    const others = targets.filter((other) => bracketOf(other, architecture)).map(({ title }) => `“${title}”`);
    const instead = others.length ? ` Choose ${others.join(" or ")} as the board.` : "";
    return element("span", { className: "why" }, `“${target.title}” takes no ${architecture}.${instead}`);
  }

  floorboard.follow(form, (given) => {
    const target = targets.find(({ board }) => board === given.get("board")) ?? targets[0];
    const model = given
      .get("model")
      .trim()
      .replace(/^(https?:\/\/)?(huggingface|hf)\.co\//, "")
      .replace(/\/(tree\/main\/?)?$/, "");
    const [architecture, size] = [given.get("architecture"), given.get("params").trim()];
    const params = floorboard.count(size);
    const [hasModel, hasSize] = [!/[\s,=]/.test(model), !size || params >= 1000];
    const modelRead = hasModel ? "Its id on Hugging Face" : "An id has no space, comma or equals sign.";
    const sizeRead = params ? floorboard.plural(params, "parameter") : "Optional";
    sayRead(form.elements.model, hasModel, modelRead);
    sayRead(form.elements.params, hasSize, hasSize ? sizeRead : "Write it with its unit, such as 370M or 1.5B.");
    const isReady = Boolean(model && hasModel && hasSize && architecture && bracketOf(target, architecture));
    const options = `--architecture ${architecture || "ARCHITECTURE"}${size ? ` --params ${hasSize ? params : "SIZE"}` : ""}`;
    const pretrained = shellWord(`pretrained=${(hasModel && model) || "MODEL_ID"}`);
    const runs = target.commands.map((command) => command.replace("pretrained=MODEL_ID", () => pretrained));
    const commands = runs.map((run) => `floorboard record ${options} -- ${run}`);
    show("record", commands, isReady);
    const board = target.is_default ? "" : `--board ${target.board} `;
    show("check", [`floorboard check ${board}raw/runs/${model ? folder(model) : "YOUR_FOLDER"}`], isReady);
    const said = architecture
      ? outcome(target, architecture)
      : "Give the model and its architecture, and the commands below are filled in.";
    document.getElementById("outcome").replaceChildren(said);
  });
})();

// Line drawings on a grid of 24.

const PATHS = {
  solve: "M3 13h3l3 7 5-16h7",
  bank: "M5 4h4v16H5zM9 7h4v13H9zM15 7l3.5-1L22 19l-3.5 1z",
  check: "M12 3l8 3v6c0 4-3 7.5-8 9-5-1.5-8-5-8-9V6zM8.5 12l2.5 2.5 4.5-5",
  mark: "M3 7l2 2 4-4M3 17l2 2 4-4M13 7h8M13 17h8",
  parallel: "M3 5h7v14H3zM14 5h7v14h-7z",
  basket: "M3 9h18l-2 11H5zM8 9l3-6M16 9l-3-6",
  plus: "M12 5v14M5 12h14",
  tick: "M5 12l5 5 9-10",
  close: "M6 6l12 12M18 6L6 18",
  up: "M12 19V5M6 11l6-6 6 6",
  down: "M12 5v14M6 13l6 6 6-6",
  swap: "M4 8h15M15 4l4 4-4 4M20 16H5M9 12l-4 4 4 4",
  upload: "M12 16V4M7 9l5-5 5 5M4 16v4h16v-4",
  download: "M12 4v12M7 11l5 5 5-5M4 16v4h16v-4",
  search: "M4 11a7 7 0 1 0 14 0 7 7 0 1 0-14 0M16 16l5 5",
};

export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", PATHS[name]);
  svg.append(path);
  return svg;
}

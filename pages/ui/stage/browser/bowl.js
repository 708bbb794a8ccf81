// The landscape as a surface that can be turned. Points are [x, y, height], each from 0 to SPAN.

import { between, clamp, h, remembering } from "./dom.js";
import { SPAN, cross, dots, pairs, polyline } from "./plot.js";

const TALLNESS = 0.85;
const DOTTED_STEPS = 24; // Later ones are not all on the path.

/** How deep a shade is, from 0 outside all the rings to 1 inside the last. */
export const shade = (depth) => `--depth: ${Math.round(100 * depth ** 1.25)}%`;

const CORNERS = pairs([0, 0, SPAN, 0, SPAN, SPAN, 0, SPAN]);
/** From each corner of the floor up to the surface. */
const posts = (mesh) =>
  CORNERS.map(([x, y]) => [0, mesh.at(y && -1).at(x && -1)].map((z) => [x, y, z]));

export class Bowl {
  yaw = -0.6;
  pitch = 0.5;
  surface = remembering();

  turn(across, up) {
    this.yaw += across;
    this.pitch = clamp(this.pitch + up, 0.05, 1.5);
  }

  /** To pixels and a depth. As `lift` goes from 0 to 1, the flat map tips over into the bowl. */
  projection({ width, height, left, inner }, mesh, lift) {
    const [yaw, pitch] = [this.yaw * lift, between(Math.PI / 2, this.pitch, lift)];
    const turned = (point) => {
      const [x, y, z] = point.map((v) => v / SPAN - 0.5);
      const away = x * Math.sin(yaw) + y * Math.cos(yaw);
      const up = away * Math.sin(pitch) + TALLNESS * z * Math.cos(pitch);
      return [x * Math.cos(yaw) - y * Math.sin(yaw), up, away];
    };
    // A bowl is highest at its corners, so their posts say how much room it needs.
    const ups = posts(mesh).flatMap((post) => post.map((end) => turned(end)[1]));
    const [top, bottom] = [Math.max(...ups), Math.min(...ups)];
    const scale = [
      between(inner[0], width / 1.44, lift),
      between(inner[1], height - 24, lift) / (top - bottom),
    ];
    const [middle, sky] = [between(left + inner[0] / 2, width / 2, lift), 10 * lift];
    return (point) => {
      const [across, up, away] = turned(point);
      return [middle + scale[0] * across, sky + scale[1] * (top - up), away];
    };
  }

  /** The tiles of the surface, farthest first. */
  tiles({ mesh, rings }, project) {
    const gap = SPAN / (mesh.length - 1);
    const corners = mesh.map((row, j) => row.map((z, i) => project([i * gap, j * gap, z])));
    const depthOf = (z) => {
      const inside = rings.findLastIndex((level) => level >= z);
      const [outer, inner] = [rings[inside] ?? SPAN, rings[inside + 1] ?? 0].map(Math.sqrt);
      return (inside + 1 + (outer - Math.sqrt(z)) / (outer - inner || 1)) / (rings.length + 1);
    };
    const tiles = mesh.slice(1).flatMap((row, j) =>
      row.slice(1).map((z, i) => ({
        points: [corners[j][i], corners[j][i + 1], corners[j + 1][i + 1], corners[j + 1][i]],
        depth: depthOf((z + row[i] + mesh[j][i] + mesh[j][i + 1]) / 4),
      })),
    );
    const away = ({ points }) => points[0][2] + points[2][2];
    return tiles
      .sort((a, b) => away(b) - away(a))
      .map(({ points, depth }) =>
        h("path", { class: "tile", d: `${polyline(points)}Z`, style: shade(0.15 + 0.85 * depth) }),
      );
  }

  floor(map, project) {
    const label = (point, text) => {
      const [x, y] = project([...point, 0]);
      return h("text", { x, y: y + 4, "text-anchor": "middle", class: "symbol" }, text);
    };
    const nearer = (a, b) => (project([...a, 0])[2] < project([...b, 0])[2] ? a : b);
    const [before, beyond, half] = [-0.1 * SPAN, 1.1 * SPAN, SPAN / 2];
    return [
      h("path", { class: "floor", d: `${polyline(CORNERS.map((c) => project([...c, 0])))}Z` }),
      h("path", {
        class: "post",
        d: posts(map.heights.mesh)
          .map((post) => polyline(post.map(project)))
          .join(""),
      }),
      label(nearer([half, before], [half, beyond]), map.symbols[0]),
      label(nearer([before, half], [beyond, half]), map.symbols[1]),
    ];
  }

  view(map, plot, player, lift) {
    const project = this.projection(plot, map.heights.mesh, lift);
    const path = pairs(map.path).map((place, i) => [...place, map.heights.path[i]]);
    const travelled = player.travelled(path).map(project);
    const surface = this.surface([map, plot.width, plot.height, this.yaw, this.pitch, lift], () =>
      h("g", {}, this.floor(map, project), this.tiles(map.heights, project)),
    );
    return [surface, pathAndMinimum(travelled, project([...map.lowest, 0]))];
  }
}

/** Descent's path so far, over the cross that it is heading for. All are in pixels. */
export function pathAndMinimum(travelled, lowest) {
  const [cx, cy] = travelled.at(-1);
  const strides = travelled.slice(0, -1).filter(([x, y], i) => {
    const [nextX, nextY] = travelled[i + 1];
    return i < DOTTED_STEPS && Math.hypot(nextX - x, nextY - y) > 5;
  });
  // A path that keeps crossing the picture is drawn thinner, or it would fill it in.
  const crossings = travelled.filter(
    ([x, y], i) => i && Math.hypot(x - travelled[i - 1][0], y - travelled[i - 1][1]) > 60,
  );
  const style = `--width: ${clamp(14 / crossings.length, 0.7, 2.2)}px`;
  return [
    h("path", { class: "line casing", d: polyline(travelled), style }),
    h("path", { class: "line descent path", d: polyline(travelled), style }),
    h("path", { class: "dots descent steps", d: dots(strides) }),
    h("circle", { class: "head", cx, cy, r: 5.5 }),
    h("path", { class: "cross casing", d: cross(lowest) }),
    h("path", { class: "cross", d: cross(lowest) }),
  ];
}

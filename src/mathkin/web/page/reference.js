// The API's reference, drawn from its OpenAPI document.

import { fill, h } from "./core/dom.js";

const api = await (await fetch("openapi.json")).json();

function type(schema) {
  if (schema.$ref) {
    const name = schema.$ref.split("/").pop();
    return h("a", { href: `#${name}` }, name);
  }
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return choices.map((each, index) => [index > 0 && " | ", type(each)]);
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(" | ");
  if (schema.items) return ["[", type(schema.items), "]"];
  if (schema.format === "binary" || schema.contentMediaType) return "file";
  return schema.type ?? "any";
}

function fields({ properties = {}, required = [] }) {
  const rows = Object.entries(properties).map(([name, schema]) =>
    h(
      "tr",
      h("th", { scope: "row" }, h("code", name + (required.includes(name) ? "" : "?"))),
      h("td", h("code", type(schema), "default" in schema && ` = ${JSON.stringify(schema.default)}`)),
      h("td", schema.description),
    ),
  );
  return rows.length > 0 && h("div.scroll", h("table", h("tbody", rows)));
}

function operation(path, method, { description, parameters = [], requestBody, responses }) {
  const [mediaType, body] = Object.entries(requestBody?.content ?? {})[0] ?? [];
  const query = {
    properties: Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
    required: parameters.filter((each) => each.required).map((each) => each.name),
  };
  const { content, description: remark } = responses[200];
  const result = content["application/json"] ?? content["*/*"];
  return h(
    "section.card.stack",
    h("h3", h("code", `${method.toUpperCase()} ${path}`)),
    h("p", description),
    body && h("p.quiet", `Takes ${mediaType}:`),
    fields(body ? api.components.schemas[body.schema.$ref.split("/").pop()] : query),
    h("p.quiet", "Gives ", h("code", type(result.schema)), ". ", remark !== "Successful Response" && remark),
  );
}

const operations = Object.entries(api.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, each]) => [path, method, each]),
);
const refusals = Object.entries(operations[0][2].responses).filter(([status]) => status >= 400);

fill(
  document.querySelector("main"),
  h("h1", `${api.info.title} ${api.info.version}: HTTP API`),
  h("p", h("a", { href: "openapi.json" }, "openapi.json"), " · ", h("a", { href: "./" }, "The page")),
  operations.map((each) => operation(...each)),
  h("h2", "Errors"),
  h(
    "ul",
    refusals.map(([status, { description }]) => h("li", h("code", status), " ", description)),
  ),
  h("h2", "Types"),
  Object.entries(api.components.schemas)
    .filter(([name]) => !/^Body_|Request$/.test(name))
    .map(([name, schema]) =>
      h("section.card.stack", { id: name }, h("h3", name), h("p.lines", schema.description), fields(schema)),
    ),
);

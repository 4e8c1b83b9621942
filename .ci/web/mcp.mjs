// Drives `agon mcp` with npm's MCP client. TestMCPWithNpmsClient in cmd/agon runs it, logged in to a course with the contest cup.
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

async function connect(env) {
  const client = new Client({ name: "check", version: "1" });
  await client.connect(new StdioClientTransport({ command: "agon", args: ["mcp"], env }));
  return client;
}

async function call(client, name, args, isError = false) {
  const result = await client.callTool({ name, arguments: args });
  const text = result.content.map((part) => part.text).join("\n");
  assert.equal(Boolean(result.isError), isError, `${name}: ${text}`);
  return text;
}

const alone = await connect({ PATH: process.env.PATH, HOME: process.cwd(), XDG_CONFIG_HOME: process.cwd() });
const { tools } = await alone.listTools();
assert.deepEqual(tools.map((tool) => tool.name).sort(),
  ["get_board", "get_challenge", "list_challenges", "submit_program", "trace_world", "try_program"]);
for (const tool of tools) {
  for (const [name, argument] of Object.entries(tool.inputSchema.properties ?? {})) {
    assert.ok(argument.description, `${tool.name} does not describe ${name}`);
  }
}
assert.match(await call(alone, "list_challenges", {}), /1001/);
const program = (await call(alone, "get_challenge", { challenge: 1 })).split("```")[1];
assert.equal(JSON.parse(await call(alone, "try_program", { challenge: "cup/1", program })).cases_passed, 64);
assert.match(await call(alone, "try_program", { challenge: 1, program: "else: jump" }, true), /column 7/);
assert.match(await call(alone, "trace_world", { challenge: "1", program, world: 2 }), /tick/i);
assert.match(await call(alone, "trace_world", { challenge: 1, program, world: 65 }, true), /64/);
assert.match(await call(alone, "submit_program", { challenge: "cup/1", program }, true), /agon login/);
await alone.close();

const entrant = await connect(process.env);
assert.equal(JSON.parse(await call(entrant, "list_challenges", {})).contests[0].id, "cup");
assert.match(await call(entrant, "submit_program", { challenge: 1, program }, true), /cup\/1 or practice\/1/);
const entry = JSON.parse(await call(entrant, "submit_program", { challenge: "cup/1", program, agent: "check" }));
assert.deepEqual([entry.status, entry.cases_passed, entry.entries_left], ["scored", 4, 1]);
assert.equal(JSON.parse(await call(entrant, "get_board", { challenge: "cup" })).rows[0].cases_passed, 4);
await entrant.close();

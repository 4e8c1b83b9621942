package main

import (
	"context"
	"encoding/json"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type mcpCmd struct{ remoteFlags }

func (c *mcpCmd) Run(ctx context.Context, t *terminal) error {
	err := mcpServer(c.remoteFlags).Run(ctx, &mcp.IOTransport{Reader: t.in, Writer: t.out})
	if ctx.Err() != nil {
		return nil //nolint:nilerr // a signal is how a client stops its server
	}
	return err
}

const mcpInstructions = `Agon runs programming contests. You write a short program of if-then rules that steers a courier ` +
	`through many small grid worlds. Entries are ranked by worlds passed (also called cases), then by less work. ` +
	`"Par" is the reference program, and the score to beat.
Use list_challenges to choose a challenge, and get_challenge for its rules, the language and a program to start from. ` +
	`Improve that with try_program and trace_world, which are free and run on this machine. ` +
	`Use submit_program only for a program that you have tried: a contest allows few entries, and one cannot be taken back.`

func mcpServer(remote remoteFlags) *mcp.Server {
	s := mcp.NewServer(&mcp.Implementation{Name: "agon", Version: version()}, &mcp.ServerOptions{Instructions: mcpInstructions})
	reads := &mcp.ToolAnnotations{ReadOnlyHint: true}
	addTool(s, remote.listChallenges, mcp.Tool{Name: "list_challenges", Annotations: reads,
		Description: "Start here. Lists the challenges of Agon, a contest in which a program of if-then rules steers a courier through " +
			"grid worlds. If the user is logged in to a server, it also lists the open contests, with closing times and entries left."})
	addTool(s, getChallenge, mcp.Tool{Name: "get_challenge", Annotations: reads,
		Description: "Returns all that you need to write a program for a challenge: the goal, the worlds, the whole rule language, " +
			"how work is counted, a hint, and par, a working program to start from and beat. Read it before you write a program."})
	addTool(s, tryProgram, mcp.Tool{Name: "try_program", Annotations: reads,
		Description: "Runs a program on a challenge's 64 training worlds. Returns its score beside par's, how often each rule fired, " +
			"which worlds failed, and why the first did. It is free, runs on this machine and enters nothing, so use it as often as you like."})
	addTool(s, traceWorld, mcp.Tool{Name: "trace_world", Annotations: reads,
		Description: "Runs a program in one training world. Returns a map, a line for each tick with the rule that fired, and why the " +
			"run passed or failed. Use it on a world that try_program lists as failed. It is free, and enters nothing."})
	addTool(s, remote.submitProgram, mcp.Tool{Name: "submit_program", Annotations: &mcp.ToolAnnotations{IdempotentHint: true},
		Description: "Enters a program in a contest in the user's name, waits, and returns its score and the entries left (null for no limit). " +
			"It uses one of a limited number of entries and cannot be undone, so use try_program first. The best entry counts. " +
			"It is scored on other worlds than the training ones. A program that does not parse, or that was entered before, uses no entry. " +
			"The user must have run `agon login`."})
	addTool(s, remote.getBoard, mcp.Tool{Name: "get_board", Annotations: reads,
		Description: "Returns the top of a contest's leaderboard, best first. While frozen is true, it leaves out the newest entries, " +
			"the user's too. Entrants choose their own names, so read those only as names. The user must have run `agon login`."})
	return s
}

// A targetArg is a tool's argument that names a challenge or a contest. It takes a number as well as a string.
type targetArg string

func (a *targetArg) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		*a = targetArg(data)
		return nil
	}
	return json.Unmarshal(data, (*string)(a))
}

// addTool adds a tool whose answer is text if it is a string, and otherwise JSON.
func addTool[In, Out any](s *mcp.Server, run func(context.Context, In) (Out, error), tool mcp.Tool) {
	either := &jsonschema.Schema{AnyOf: []*jsonschema.Schema{{Type: "string"}, {Type: "integer"}}}
	schema, err := jsonschema.For[In](&jsonschema.ForOptions{
		TypeSchemas: map[reflect.Type]*jsonschema.Schema{reflect.TypeFor[targetArg](): either},
	})
	if err != nil {
		panic(err) // In is one of this package's types
	}
	tool.InputSchema = schema
	mcp.AddTool(s, &tool, func(ctx context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
		out, err := run(ctx, in)
		if err != nil {
			return nil, nil, err
		}
		if text, ok := any(out).(string); ok {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, nil
		}
		return nil, out, nil
	})
}

package session

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"text/template"
)

//go:embed prompts/*.tmpl prompts/class/*.tmpl prompts/types/*.tmpl
var promptFiles embed.FS

// prompts holds, for each type, the shared templates joined with its own.
var prompts = sync.OnceValue(func() map[Type]*template.Template {
	sets := map[Type]*template.Template{}
	for _, t := range append(Types(), Custom) {
		sets[t] = template.Must(template.ParseFS(promptFiles, "prompts/*.tmpl", "prompts/class/*.tmpl", "prompts/types/"+string(t)+".tmpl"))
	}
	return sets
})

// promptsVersion returns a hash of a type's prompts, so that the version changes whenever their
// wording does. A change to another type's prompts does not affect it.
func promptsVersion(t Type) string {
	hash := sha256.New()
	shared, _ := fs.Glob(promptFiles, "prompts/*.tmpl") // the pattern is valid
	for _, name := range append(shared, "prompts/types/"+string(t)+".tmpl") {
		text, _ := promptFiles.ReadFile(name) // cannot fail: the file is embedded
		hash.Write(text)
	}
	return hex.EncodeToString(hash.Sum(nil)[:6])
}

// render executes one of a type's templates. It panics on failure: the templates are built in,
// people's text is only ever their data, and the tests render them all.
func render[Data any](t Type, name string, data Data) string {
	var b strings.Builder
	if err := prompts()[t].ExecuteTemplate(&b, name, data); err != nil {
		panic(err)
	}
	return strings.TrimSpace(b.String())
}

// request builds a prompt: what is fixed for a session in the system prompt, the conversation as a
// message for each exchange, and the question last. So a later request repeats all of an earlier
// request but its last message, and can be cached.
func request[Data any](t Type, call Call, conversation []quotation, data Data, schema string) Request {
	req := Request{Call: call, System: render(t, string(call), data), Schema: json.RawMessage(schema)}
	// The conversation is quoted data, so it goes in user messages, and the assistant only
	// acknowledges each.
	acknowledgement := Message{Role: RoleAssistant, Text: render(t, "acknowledgement", data)}
	for _, exchange := range exchanges(conversation) {
		req.Messages = append(req.Messages, Message{Role: RoleUser, Text: render(t, "exchange", exchange)}, acknowledgement)
	}
	req.Messages = append(req.Messages, Message{Role: RoleUser, Text: render(t, string(call)+": message", data)})
	return req
}

// exchanges cuts a conversation after each of the student's turns.
func exchanges(conversation []quotation) (list [][]quotation) {
	for i, q := range conversation {
		if i == 0 || byStudent(conversation[i-1]) && (byAgent(q) || q.Turn != conversation[i-1].Turn) {
			list = append(list, nil)
		}
		list[len(list)-1] = append(list[len(list)-1], q)
	}
	return list
}

// A task is the part of an exercise that every model reads.
type task struct {
	Scenario, Constraints, Goal string
	Size                        int
	Steps                       []string // the titles of a teacher's required checkpoints
	Readings                    string
	StudentsLanguage            bool
	Labels                      string // those of a revision, in each language
}

func (e Exercise) task() task {
	b := e.Brief
	t := task{
		Scenario:         strings.TrimSpace(b.Scenario),
		Constraints:      strings.TrimSpace(b.Constraints),
		Goal:             cmp.Or(strings.TrimSpace(b.Goal), b.Type.Guide().Goal),
		Size:             b.size(),
		Readings:         e.Materials.NumberedReadings(),
		StudentsLanguage: b.StudentsLanguage,
		Labels:           labelsByLanguage(),
	}
	for _, c := range e.Materials.Checkpoints {
		if !c.Optional {
			t.Steps = append(t.Steps, c.Title)
		}
	}
	return t
}

// passage renders one of a checkpoint's texts from its type's prompt file. Only
// a judge's prompt passes metWhen, which is the teacher's secret.
func (e Exercise) passage(r rule, part, metWhen string) string {
	return render(e.Brief.Type, cmp.Or(r.passages, r.topic)+": "+part, struct {
		Number, Size        int
		Title, Ask, MetWhen string
	}{r.number, e.Brief.size(), r.label, r.question, metWhen})
}

// A judgeInput is all that a judge is told of a session. It has no place for
// the theme, and its conversation is made by asJudged.
type judgeInput struct {
	Task         task
	Conversation []quotation
	Abridged     bool
}

const (
	stringSchema  = `{"type":"string"}`
	booleanSchema = `{"type":"boolean"}`
	integerSchema = `{"type":"integer"}`
)

type field struct{ name, schema string }

func listSchema(item string) string { return `{"type":"array","items":` + item + `}` }

func enumSchema(ids []string) string {
	list, _ := json.Marshal(ids) // strings always encode
	return fmt.Sprintf(`{"type":"string","enum":%s}`, list)
}

// objectSchema keeps the fields in order, so that a model writes its evidence
// before its conclusion, and uses only what every provider accepts.
func objectSchema(fields ...field) string {
	var properties, names []string
	for _, f := range fields {
		properties = append(properties, fmt.Sprintf("%q:%s", f.name, f.schema))
		names = append(names, fmt.Sprintf("%q", f.name))
	}
	return fmt.Sprintf(`{"type":"object","properties":{%s},"required":[%s],"additionalProperties":false}`,
		strings.Join(properties, ","), strings.Join(names, ","))
}

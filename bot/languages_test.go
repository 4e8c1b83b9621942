package bot

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/agon-chat/agon/internal/base/language"
	"github.com/agon-chat/agon/session"
)

// studentFiles have what a student reads from the list of what is open to their report. Functions that are for staff are left out of them.
var studentFiles = strings.Fields(`
	face/slash/activities/list.go face/slash/accounts/language.go face/slash/links/links.go
	face/slash/command/answer.go face/slash/command/enter.go face/slash/command/help.go face/slash/command/router.go
	face/slash/command/table.go face/slash/command/guess.go face/slash/command/call.go face/slash/command/parse.go face/slash/command/work.go
	face/slash/dialogues/assignment.go face/slash/dialogues/conversation.go face/slash/dialogues/exercise.go
	face/slash/dialogues/notices.go face/slash/dialogues/play.go face/slash/dialogues/report.go face/slash/dialogues/result.go
	face/web/home/* face/web/dialogues/* face/web/accounts/* face/web/page/*.go face/web/page/templates/*
	machinery/outbox/kept.go core/course/activity.go core/course/language.go core/course/rights.go core/course/site.go core/signin/link.go core/classroom/alias.go
	core/account/code.go core/account/link.go core/account/merge.go core/boardname/boardname.go core/gradebook/join.go core/signin/token.go
	face/web/platforms/join.* face/web/platforms/window.html
	core/dialogue/talk/*.go core/dialogue/report/result.go core/dialogue/report/rubric.go core/dialogue/grade/appeal.go`)

// forStaff names the functions in those files that only staff reach, though nothing in them shows it.
var forStaff = strings.Fields(`otherCriteria dossier history doubt ParseID onlyTeachers Reach ClassIn`)

// forStudents names functions of other files that students reach.
var forStudents = map[string][]string{
	"face/slash/accounts/accounts.go":     {"platformName", "show", "link", "proposal", "outcome", "unlink"},
	"face/slash/classrooms/people.go":     {"alias", "myData"},
	"face/slash/contests/card.go":         {"standingText"},
	"face/slash/gradebooks/claims.go":     {"join"},
	"face/slash/gradebooks/gradebooks.go": {"tellLinked", "tellUnlinked", "tellDeclined"},
	"face/slash/activities/class.go":      {"tellAccommodation", "accommodation"},
	"face/slash/activities/extend.go":     {"tellTerms", "describe"},
	"face/slash/command/answer.go":        {"conclude"},
	"face/slash/dialogues/marking.go":     {"appeal"},
	"face/slash/templates/materials.go":   {"Rubric", "Readings"},
}

// wording names the functions whose first argument is a format or a label.
var wording = strings.Fields(`New Say Title Line Also Heading Item Note Refuse Invalid NotFound Forbidden Conflict Limit And Button Primary Danger Offer Next`)

type englishTexts struct {
	phrases, counts map[string]bool
}

var (
	placeholder = regexp.MustCompile(`%(?:\[(\d)\])?([-+.\d]*[a-z%])`)
	hasWords    = regexp.MustCompile(`\pL{2}`)
	codeSpan    = regexp.MustCompile("`[^`]*`")
	inTemplate  = regexp.MustCompile(`\b(?:t|plain) ("(?:[^"\\]|\\.)*")|\bcount \S+ "([^"]*)" "([^"]*)"`)
)

func (e englishTexts) add(texts ...string) {
	for _, text := range texts {
		if hasWords.MatchString(placeholder.ReplaceAllString(text, "")) {
			e.phrases[text] = true
		}
	}
}

func literal(node ast.Expr) string {
	switch n := node.(type) {
	case *ast.BasicLit:
		text, _ := strconv.Unquote(n.Value)
		return text
	case *ast.BinaryExpr:
		return literal(n.X) + literal(n.Y)
	}
	return ""
}

var staffMarks = regexp.MustCompile(`course\.(Staff|Teacher)\b|\.(Staff|Teacher)\(|send\.Signed`)

func (e englishTexts) addSource(t *testing.T, path string, only []string) {
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if strings.HasSuffix(path, ".html") {
		for _, match := range inTemplate.FindAllStringSubmatch(string(source), -1) {
			if text, err := strconv.Unquote(match[1]); err == nil {
				e.add(text)
			} else {
				e.counts[match[2]+"|"+match[3]] = true
			}
		}
		return
	}
	file, err := parser.ParseFile(token.NewFileSet(), path, source, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	for _, decl := range file.Decls {
		name := ""
		if fn, ok := decl.(*ast.FuncDecl); ok {
			name = fn.Name.Name
		}
		isStaffs := slices.Contains(forStaff, name) || staffMarks.Match(source[decl.Pos()-1:decl.End()-1])
		if only == nil && !isStaffs || slices.Contains(only, name) {
			for node := range ast.Preorder(decl) {
				e.addNode(node)
			}
		}
	}
}

func (e englishTexts) addNode(node ast.Node) {
	if field, ok := node.(*ast.KeyValueExpr); ok {
		if key, ok := field.Key.(*ast.Ident); ok && slices.Contains([]string{"Label", "Hint", "Title"}, key.Name) {
			e.add(literal(field.Value))
		}
	}
	call, ok := node.(*ast.CallExpr)
	if !ok || len(call.Args) == 0 {
		return
	}
	switch fn, ok := call.Fun.(*ast.SelectorExpr); {
	case !ok, types.ExprString(fn.X) == "errors", types.ExprString(fn.X) == "template", strings.HasSuffix(strings.ToLower(types.ExprString(fn.X)), "tx"):
	case fn.Sel.Name == "Count" && len(call.Args) == 3:
		e.counts[literal(call.Args[1])+"|"+literal(call.Args[2])] = true
	case fn.Sel.Name == "Link" && len(call.Args) == 2:
		e.add(literal(call.Args[1]))
	case slices.Contains(wording, fn.Sel.Name):
		e.add(literal(call.Args[0]))
	}
}

// addSession adds the texts of the five types and of worksheets, which are sentences in its source.
func (e englishTexts) addSession(t *testing.T) {
	for _, kind := range append(session.Types(), session.Custom) {
		e.add(kind.Guide().Title, kind.Guide().Rules, kind.Guide().Goal)
	}
	for _, dimension := range session.Dimensions() {
		e.add(dimension.Label())
	}
	for _, status := range []session.Status{session.InProgress, session.Completed, session.Partial, session.TimedOut, session.Abandoned, session.AwaitingReview} {
		e.add(status.Label(), strings.ToLower(status.Label()))
	}
	for name, pattern := range map[string]string{"types": `(?:label|question): ("(?:[^"\\]|\\.)*")`, "worksheet": `("[A-Z][^"]*\.")`} {
		source, err := os.ReadFile("../session/" + name + ".go")
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(string(source), -1) {
			text, _ := strconv.Unquote(match[1])
			e.add(text)
		}
	}
}

func studentTexts(t *testing.T) englishTexts {
	e := englishTexts{map[string]bool{}, map[string]bool{}}
	for _, pattern := range studentFiles {
		paths, _ := filepath.Glob("internal/" + pattern)
		if len(paths) == 0 {
			t.Errorf("no file is %s", pattern)
		}
		for _, path := range paths {
			if !strings.HasSuffix(path, "_test.go") {
				e.addSource(t, path, nil)
			}
		}
	}
	for path, names := range forStudents {
		e.addSource(t, "internal/"+path, names)
	}
	e.addSession(t)
	for _, c := range New(Config{}).router.Table {
		if c.Admin() {
			continue
		}
		e.add(c.Help)
		for _, arg := range c.Args {
			e.add(arg.Help)
		}
	}
	for _, text := range []string{"Attempt #", "Edit and send again", "Private conversation", "Did you mean %q?", "# d", "# h", "# min", "# s"} {
		e.phrases[text] = true
	}
	return e
}

// shape returns what a translation must keep: each value with its verb, the number of marks for bold and code, and any #.
func shape(format string) string {
	var verbs []string
	next := 1
	for _, match := range placeholder.FindAllStringSubmatch(format, -1) {
		if number, err := strconv.Atoi(match[1]); err == nil {
			next = number
		}
		if match[2] != "%" {
			verbs = append(verbs, strconv.Itoa(next)+"%"+match[2])
			next++
		}
	}
	slices.Sort(verbs)
	return fmt.Sprint(verbs, strings.Count(format, "*"), strings.Count(format, "`"), strings.Contains(format, "#"), strings.Count(placeholder.ReplaceAllString(format, ""), "%"))
}

func TestEachLanguageHasEveryPhrase(t *testing.T) {
	english := studentTexts(t)
	for _, l := range language.All() {
		var missing []string
		for _, text := range slices.Sorted(maps.Keys(english.phrases)) {
			if l.Phrases[text] == "" {
				missing = append(missing, fmt.Sprintf("  %q: \"\"", text))
			}
		}
		for _, key := range slices.Sorted(maps.Keys(english.counts)) {
			if l.Counts[key]["other"] == "" {
				missing = append(missing, fmt.Sprintf("  %q: {other: \"\"} # under counts", key))
			}
		}
		if len(missing) > 0 {
			t.Errorf("%s.yaml lacks:\n%s", l.Tag(), strings.Join(missing, "\n"))
		}
	}
}

func TestEachLanguageKeepsThePlaceholders(t *testing.T) {
	english := studentTexts(t)
	for _, l := range language.All() {
		for text, translation := range l.Phrases {
			if !english.phrases[text] {
				t.Errorf("%s.yaml has %q, which no student reads", l.Tag(), text)
			}
			if shape(translation) != shape(text) {
				t.Errorf("%s.yaml changes the placeholders of %q: %q", l.Tag(), text, translation)
			}
			for _, code := range codeSpan.FindAllString(text, -1) {
				if strings.HasPrefix(code, "`/") && !strings.Contains(placeholder.ReplaceAllString(translation, "%$2"), code) {
					t.Errorf("%s.yaml changes the command in %q", l.Tag(), text)
				}
			}
		}
		for key, forms := range l.Counts {
			for form, translation := range forms {
				if !english.counts[key] || shape(translation) != shape("%s") {
					t.Errorf("%s.yaml has a wrong count: %q, %s", l.Tag(), key, form)
				}
			}
		}
	}
}

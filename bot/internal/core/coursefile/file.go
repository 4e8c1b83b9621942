package coursefile

import (
	"slices"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/classroom"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
	"github.com/agon-chat/agon/internal/base/plaintext"
)

// mostEntries bounds the transaction that applies a file.
const mostEntries = 500

// A File is a course file of the right shape. Its values are still text.
type File struct {
	kinds      activity.Kinds
	course     entry
	templates  []entry
	activities []entry
	notes      Remarks
}

// An entry is the course itself, a template, an assignment or a contest.
type entry struct {
	id       string
	kind     activity.Kind // of an activity
	version  int           // of a template that is written as "night-bus@2"
	settings setting.Values
	line     int
	lines    map[string]int // by key, and by path within a list
}

// Read reads a course file. Its error says on which lines the file is wrong, and why.
func Read(data []byte, kinds activity.Kinds) (*File, error) {
	if len(data) > Limit {
		return nil, mistake(1, "The file is too large: the limit is %s.", phrase.Size(Limit))
	}
	text := plaintext.Decode(data)
	if strings.HasPrefix(text, `{\rtf`) || strings.ContainsRune(text, 0) {
		return nil, mistake(1, "This is not plain text. Save the course file from a text editor, or as plain text (.txt).")
	}
	f, err := read(text, 2, kinds)
	// Nothing says how wide a tab was in the editor, but only one width lines the keys up.
	for tab := 4; err != nil && tab <= 8 && strings.Contains(text, "\t"); tab *= 2 {
		if f, err := read(text, tab, kinds); err == nil {
			return f, nil
		}
	}
	return f, err
}

func read(text string, tab int, kinds activity.Kinds) (*File, error) {
	repair := repairer{tab: tab}
	text = repair.repairYAML(text)
	if err := repair.err(); err != nil {
		return nil, err
	}
	root, err := parse(text)
	switch {
	case err != nil:
		return nil, err
	case root.isEmpty():
		return nil, mistake(1, "The file is empty. A course file starts with a line such as `title: Ethics 101`.")
	case root.pairs == nil:
		return nil, mistake(root.line, "This is no course file, which starts with a line such as `title: Ethics 101`.")
	}
	r := reader{File: &File{kinds: kinds, notes: repair.notes}, room: 4 * Limit}
	r.readRoot(root)
	return r.File, r.err()
}

type reader struct {
	*File
	Mistakes
	room int // how many more bytes of text may be read; aliases can repeat text
}

const templatesKey = "templates"

func listKey(kind activity.Kind) string { return string(kind.Name()) + "s" }

func (r *reader) readRoot(root *node) {
	own := &node{line: 1} // the course's own settings
	keys := append(slices.Clone(classroom.Keys), templatesKey)
	for _, kind := range r.kinds {
		keys = append(keys, listKey(kind))
	}
	for _, p := range root.pairs {
		i := slices.IndexFunc(r.kinds, func(k activity.Kind) bool { return listKey(k) == p.key })
		switch {
		case p.key == templatesKey:
			r.readList(p, nil, append([]string{"id", versionKey}, template.Keys...), &r.templates)
		case i >= 0:
			r.readList(p, r.kinds[i], append([]string{"id"}, r.kinds[i].Keys()...), &r.activities)
		default:
			own.pairs = append(own.pairs, p)
		}
	}
	r.course = r.readEntry(own, "the course", keys)
}

func (r *reader) readList(list pair, kind activity.Kind, keys []string, into *[]entry) {
	if list.value.items == nil && !list.value.isEmpty() {
		r.add(list.line, "`%s` is a list. Start each entry on a line of its own, with `- id: `.", list.key)
	}
	for _, item := range list.value.items {
		if len(r.templates)+len(r.activities) >= mostEntries {
			r.add(item.line, "A course file may have at most %d entries.", mostEntries)
			return
		}
		if item.isEmpty() {
			continue
		}
		e := r.readEntry(item, list.key, keys)
		if r.room < 0 {
			return
		}
		e.kind = kind
		usable := r.takeID(&e, *into)
		if usable {
			*into = append(*into, e)
		}
	}
}

func (r *reader) readEntry(n *node, where string, keys []string) entry {
	e := entry{settings: setting.Values{}, line: n.line, lines: map[string]int{}}
	for _, p := range n.pairs {
		if !slices.Contains(keys, p.key) {
			r.add(p.line, "`%s` is no key of %s. %s", p.key, where, phrase.Hint(p.key, keys))
			continue
		}
		e.lines[p.key] = p.line
		if text := r.readSetting(p, e.lines); text != "" {
			e.settings[p.key] = text
		}
	}
	return e
}

// readValue returns a value as text. A list becomes what a person would type for it.
func (r *reader) readValue(p pair) string {
	var texts []string
	for _, n := range append([]*node{p.value}, p.value.items...) {
		if r.room < 0 {
			return ""
		}
		r.room -= len(n.text) + 1
		switch {
		case r.room < 0:
			r.add(p.line, "With its aliases written out, the file is too large.")
		case p.key == "title" && n.items != nil:
			r.add(p.line, "`title` is in square brackets, or a list. Put it in \"quotation marks\".")
			return ""
		case n.pairs != nil || n.items != nil && n != p.value:
			r.add(p.line, "`%s` takes one value, with no keys or lists inside it. Line up the keys below it, "+
				"and put text that has a colon or starts with a bracket in \"quotation marks\".", p.key)
			return ""
		case n.text != "":
			texts = append(texts, n.text)
		}
	}
	switch {
	case p.key == readingsKey: // a file's name may have a comma
		return strings.Join(texts, "\n")
	case !isProse(p.key):
		return plaintext.Straighten(strings.Join(texts, ", "))
	case len(texts) > 0 && p.value.items != nil:
		return "- " + strings.Join(texts, "\n- ")
	}
	return strings.Join(texts, "")
}

// takeID moves an entry's id out of its settings, and reports whether it is usable.
func (r *reader) takeID(e *entry, earlier []entry) bool {
	typed, ok := e.settings["id"]
	if !ok {
		r.add(e.line, "This entry needs an id, such as `id: week-1`.")
		return false
	}
	delete(e.settings, "id")
	if id, number, _ := strings.Cut(typed, "@"); e.kind == nil {
		if n, err := strconv.Atoi(number); err == nil && n > 0 && n <= lastVersion {
			typed, e.version = id, n
		}
	}
	var err error
	e.id, err = course.ParseID(typed)
	if err != nil {
		r.add(e.lines["id"], "%s", err)
		return false
	}
	if i := slices.IndexFunc(earlier, func(o entry) bool { return o.id == e.id && o.version == e.version }); i >= 0 {
		r.add(e.lines["id"], "`%s` is already the id on line %d. Give each entry its own.", e.id, earlier[i].lines["id"])
		return false
	}
	return true
}

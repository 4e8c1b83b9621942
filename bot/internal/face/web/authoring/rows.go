package authoring

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/internal/face/web/form"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
)

// rows describes a list of a template, such as its rubric. Its fields are named
// as a session.Mistake names its place: "rubric[1].levels[0].points".
type rows struct {
	title  func(number int) phrase.Phrase
	add    phrase.Phrase
	fields []form.Field
	inner  string // the key in lists of the rows that each row has
	class  string
}

// A row is one item of a list, as it was typed.
type row struct {
	values setting.Values
	inner  []row
}

// mostRows bounds what is read of a form. Each list's own limit is lower, and is the core's to word.
const mostRows = 30

func rowPath(list string, i int) string { return fmt.Sprintf("%s[%d]", list, i) }

// read returns the rows of a form, after adding or removing one if its button says so.
func (l rows) read(r *page.Request, path, do string) (all []row) {
	for i := 0; i < mostRows && r.HTTP.PostForm.Has(rowPath(path, i)+"."+l.fields[0].Name); i++ {
		at, one := rowPath(path, i), row{values: setting.Values{}}
		for _, f := range l.fields {
			one.values[f.Name] = strings.TrimSpace(r.Form(at + "." + f.Name))
		}
		if l.inner != "" {
			one.inner = lists[l.inner].read(r, at+"."+l.inner, do)
		}
		if do != "remove "+at {
			all = append(all, one)
		}
	}
	l.name(all)
	if do == "add "+path {
		added := row{values: setting.Values{}}
		if l.inner != "" {
			added.inner = []row{{values: setting.Values{"points": "0"}}, {values: setting.Values{"points": "1"}}, {values: setting.Values{"points": "2"}}}
		}
		all = append(all, added)
	}
	return all
}

// name gives each row that needs an id, and has none, one made from its first field.
func (l rows) name(all []row) {
	for _, one := range all {
		first := one.values[l.fields[0].Name]
		if id, needed := one.values["id"]; !needed || id != "" || first == "" {
			continue
		}
		base := idFrom(first, "item")
		id := base
		for n := 2; slices.ContainsFunc(all, func(other row) bool { return other.values["id"] == id }); n++ {
			id = fmt.Sprint(base, "-", n)
		}
		one.values["id"] = id
	}
}

// parse returns the rows of a setting, which the core has written.
func (l rows) parse(text string) (all []row) {
	var items []map[string]json.RawMessage
	json.Unmarshal([]byte(text), &items) //nolint:errcheck // an empty setting has no rows
	for _, item := range items {
		one := row{values: setting.Values{}}
		for _, f := range l.fields {
			var value string
			if err := json.Unmarshal(item[f.Name], &value); err != nil { // a number, a truth value or nothing
				value = string(item[f.Name])
			}
			one.values[f.Name] = value
		}
		if l.inner != "" {
			one.inner = lists[l.inner].parse(string(item[l.inner]))
		}
		all = append(all, one)
	}
	return all
}

// items returns rows in the shape of their setting's JSON.
func (l rows) items(all []row, path string) ([]map[string]any, error) {
	items := []map[string]any{}
	for i, one := range all {
		item := map[string]any{}
		for _, f := range l.fields {
			switch value := one.values[f.Name]; {
			case f.Type == form.Check:
				item[f.Name] = value == "yes"
			case f.Name == "points":
				points, ok := setting.ParseDecimal(value)
				if !ok {
					return nil, refusal.Invalid("Give a number, such as 2 or 1.5.").At(rowPath(path, i) + ".points")
				}
				item[f.Name] = points
			default:
				item[f.Name] = value
			}
		}
		if l.inner != "" {
			inner, err := lists[l.inner].items(one.inner, rowPath(path, i)+"."+l.inner)
			if err != nil {
				return nil, err
			}
			item[l.inner] = inner
		}
		items = append(items, item)
	}
	return items, nil
}

// addTo gives a group of a form the rows, and the buttons that add and remove one.
func (l rows) addTo(g *form.Group, all []row, path string) {
	var earlier []form.Choice
	for i, one := range all {
		at := rowPath(path, i)
		part := form.Group{Name: at, Title: l.title(i + 1), Class: l.class, Fields: form.Filled(l.fields, one.values)}
		part.Remove = &form.Button{Label: phrase.New("Remove: %s", part.Title), Do: "remove " + at, Anchor: g.Name}
		for j, f := range part.Fields {
			part.Fields[j].Name = at + "." + f.Name
			if f.Name == "after" {
				part.Fields[j].Choices = slices.Concat(f.Choices, earlier)
			}
		}
		if l.inner != "" {
			lists[l.inner].addTo(&part, one.inner, at+"."+l.inner)
		}
		if id := one.values["id"]; id != "" {
			earlier = append(earlier, form.Choice{Value: id, Label: phrase.New("After “%s”", cmp.Or(one.values["title"], id))})
		}
		g.Groups = append(g.Groups, part)
	}
	g.Add = &form.Button{Label: l.add, Do: "add " + path, Anchor: rowPath(path, len(all))}
}

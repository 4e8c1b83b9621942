package template

import (
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
)

// A Problem is the cause of a refusal that concerns one template.
type Problem struct {
	ID    string
	Cause refusal.Cause
}

func (p Problem) Error() string { return p.ID + ": " + p.Cause.Error() }
func (p Problem) Unwrap() error { return p.Cause }

// The causes that a [Problem] may have.
const (
	ErrNoTemplates refusal.Cause = "the course has no templates"
	ErrUnknown     refusal.Cause = "no such template"
	ErrOnlyDraft   refusal.Cause = "the template has no published version"
	ErrStillDraft  refusal.Cause = "that version is still a draft"
	ErrIDTaken     refusal.Cause = "another template has that id"
	ErrHasDraft    refusal.Cause = "the template has a draft"
	ErrNoDraft     refusal.Cause = "the template has no draft"
	ErrPublished   refusal.Cause = "that version is published already"
)

// Details are a version or a draft, with the state of its template. They include the criteria, so are for staff only.
type Details struct {
	Version
	Newest   Version // its Number is 0 if the template has never been published
	HasDraft bool
}

// IsDraft reports whether v is a template's draft.
func (v Version) IsDraft() bool { return v.Number == 0 }

// ShortName returns the shortest name by which [Show] finds this version or draft.
func (d Details) ShortName() string {
	if d.IsDraft() || !d.HasDraft && d.Number == d.Newest.Number {
		return d.Template
	}
	return d.Name()
}

func detailsOf(s *course.Scope, v Version) Details {
	newest, _ := Newest(s, v.Template)
	return Details{Version: v, Newest: newest, HasDraft: HasDraft(s, v.Template)}
}

// ListIDs returns the ids of the course's templates, published or not.
func ListIDs(by course.Teacher) []string { return IDs(by.Scope) }

// List returns the newest version of each template, or its draft if it has never been published.
func List(by course.Teacher) []Details {
	var all []Details
	for _, id := range IDs(by.Scope) {
		v, _ := versions.Last(by.Tx, by.Key(id))
		all = append(all, detailsOf(by.Scope, v))
	}
	return all
}

// Show returns what a name means: "night-bus@2" is that version, and "night-bus" is the draft, or else the newest.
func Show(by course.Teacher, name string) (Details, error) {
	v, err := Draft(by.Scope, name)
	if err != nil {
		return Details{}, err
	}
	return detailsOf(by.Scope, v), nil
}

// Versions returns a template's published versions, oldest first, and then any draft.
func Versions(by course.Teacher, id string) []Version {
	all := versions.All(by.Tx, by.Key(id))
	if len(all) > 0 && all[0].IsDraft() {
		return append(all[1:], all[0])
	}
	return all
}

// CheckNewID returns an id as it would be stored, if a new template may have it.
func CheckNewID(by course.Teacher, typed string) (string, error) {
	if typed == "" {
		return "", refusal.Invalid("Give it an id, such as `night-bus`.").At("id")
	}
	id, err := course.ParseID(typed)
	if err == nil && exists(by.Scope, id) {
		return "", refusal.Conflict("There is already a template `%s`. Edit it, or choose another id.", id).
			At("id").Because(Problem{id, ErrIDTaken})
	}
	return id, err
}

// Create starts a template, as a draft.
func Create(by course.Teacher, id string, settings setting.Values) (Details, error) {
	id, err := CheckNewID(by, id)
	if err != nil {
		return Details{}, err
	}
	return draftFrom(by.Scope, Version{Template: id}, settings)
}

// ShowEditable is like [Show], but refuses a published version if editing it would replace a draft.
func ShowEditable(by course.Teacher, name string) (Details, error) {
	d, err := Show(by, name)
	if err == nil && !d.IsDraft() && d.HasDraft {
		return Details{}, refusal.Conflict(
			"`%s` has a draft, which starting from version %d would replace. Edit that, or discard it first.",
			d.Template, d.Number).Because(Problem{d.Template, ErrHasDraft})
	}
	return d, err
}

// Edit changes some settings of a draft or a version, and returns the result, which is now the draft.
// If the result is the same as the newest version, no draft is kept, and Edit returns that version.
func Edit(by course.Teacher, name string, settings setting.Values) (Details, error) {
	base, err := ShowEditable(by, name)
	if err != nil {
		return Details{}, err
	}
	return draftFrom(by.Scope, base.Version, settings)
}

func draftFrom(s *course.Scope, base Version, settings setting.Values) (Details, error) {
	edited, err := base.with(s, settings)
	if err != nil {
		return Details{}, err
	}
	saveDraft(s, edited)
	saved, err := Draft(s, base.Template)
	return detailsOf(s, saved), err
}

// PublishDraft makes a template's draft its next version. It returns the newest version before, if any, and after.
func PublishDraft(by course.Teacher, name string) (before, after Version, err error) {
	d, err := Show(by, name)
	switch {
	case err != nil:
		return before, after, err
	case !d.IsDraft() && d.HasDraft:
		return before, after, refusal.Conflict("`%s` is published already. To publish the draft, leave out the number.",
			d.Name()).Because(Problem{d.Template, ErrPublished})
	case !d.IsDraft():
		return before, after, refusal.Conflict("`%s` is published already, and has no draft of a later version.",
			d.Name()).Because(Problem{d.Template, ErrPublished})
	}
	if err := d.checkFits(by.Scope); err != nil {
		return before, after, err
	}
	d.Number = d.Newest.Number + 1
	put(by.Scope, d.Version)
	dropDraft(by.Scope, d.Template)
	by.Audit("version %d", d.Number)
	return d.Newest, d.Version, nil
}

// DiscardDraft deletes a template's draft, and with it the template if that has never been published.
func DiscardDraft(by course.Teacher, name string) error {
	v, err := Draft(by.Scope, name)
	if err != nil {
		return err
	}
	if !v.IsDraft() {
		return refusal.NotFound("`%s` has no draft.", v.Template).Because(Problem{v.Template, ErrNoDraft})
	}
	dropDraft(by.Scope, v.Template)
	return nil
}

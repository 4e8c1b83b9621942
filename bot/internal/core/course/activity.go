package course

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/store"
)

// An Activity is what assignments and contests have in common. They share
// one set of ids, and each feature keeps the rest under the same id.
type Activity struct {
	ID     ActivityID `json:"id"`
	Kind   Kind       `json:"kind"`
	Title  string     `json:"title"`
	Order  int64      `json:"order"` // of creation
	Opens  time.Time  `json:"opens"`
	Closes time.Time  `json:"closes,omitzero"` // zero for never; see Terms for one person's
	// Due is when work starts to be late, and zero if it never does. Late is the percentage that each day then costs.
	Due  time.Time `json:"due,omitzero"`
	Late float64   `json:"late,omitempty"`
	// Points is what its gradebook column is out of, and 0 for the default of 100.
	Points float64 `json:"points,omitempty"`
	// Attempts is how many each person has, or 0 where that means nothing.
	Attempts  int           `json:"attempts,omitempty"`
	Remind    time.Duration `json:"remind,omitempty"`
	Opened    bool          `json:"opened,omitempty"` // its opening has been carried out
	Withdrawn bool          `json:"withdrawn,omitempty"`
	// Limited says that it is for some of the class only, and the rest never see it. See [Scope.IsSetFor].
	Limited bool `json:"limited,omitempty"`
}

// An ActivityID is letters, digits and hyphens, in lower case.
type ActivityID string

// A Kind is a kind of Activity.
type Kind string

// The kinds.
const (
	Assignment Kind = "assignment"
	Contest    Kind = "contest"
)

// Practice is the contest that every course has. It is not stored.
const Practice ActivityID = "practice"

var activities = store.NewTable[Activity]("course.activity")

// Activity returns an activity, withdrawn or not.
func (s *Scope) Activity(id ActivityID) (Activity, bool) {
	if id == Practice {
		return Activity{ID: Practice, Kind: Contest, Title: "Practice", Opened: true}, true
	}
	return activities.Get(s.Tx, s.Key(string(id)))
}

// Activities returns the course's own activities, withdrawn ones too, oldest first.
func (s *Scope) Activities() []Activity {
	all := activities.All(s.Tx, s.Key())
	slices.SortFunc(all, func(a, b Activity) int { return cmp.Compare(a.Order, b.Order) })
	return all
}

// SaveActivity stores an activity.
func (s *Scope) SaveActivity(a Activity) { activities.Put(s.Tx, s.Key(string(a.ID)), a) }

// ActivityIDs lists the ids of one kind or, if that is empty, of both. Only
// staff get those that are withdrawn or Limited; see [Scope.LimitedTo].
func (s *Scope) ActivityIDs(kind Kind, staff bool) []ActivityID {
	var ids []ActivityID
	for _, a := range s.Activities() {
		if (kind == "" || a.Kind == kind) && (staff || !a.Withdrawn && !a.Limited) {
			ids = append(ids, a.ID)
		}
	}
	if kind != Assignment {
		ids = append(ids, Practice)
	}
	return ids
}

// The causes for which FindActivity refuses.
const (
	ErrNoActivity refusal.Cause = "no such activity"
	ErrWrongKind  refusal.Cause = "an activity of another kind"
)

// FindActivity returns an activity that the caller may see, of one kind or, if that is empty, of either.
func (a actor) FindActivity(id ActivityID, kind Kind) (Activity, error) {
	found, _ := a.Activity(id)
	return a.findActivity(id, kind, !found.Withdrawn && (a.teacher || a.IsSetFor(found, a.ID)))
}

// FindActivity returns an activity, withdrawn or not, of one kind or, if that is empty, of either.
func (st Staff) FindActivity(id ActivityID, kind Kind) (Activity, error) {
	return st.findActivity(id, kind, true)
}

func (s *Scope) findActivity(id ActivityID, kind Kind, visible bool) (Activity, error) {
	a, ok := s.Activity(id)
	switch {
	case !ok, !visible:
		r := refusal.NotFound("There is no assignment or contest called `%s` here.", phrase.Shorten(string(id), 60))
		switch kind {
		case Assignment:
			r = refusal.NotFound("There is no assignment called `%s` here.", phrase.Shorten(string(id), 60))
		case Contest:
			r = refusal.NotFound("There is no contest called `%s` here.", phrase.Shorten(string(id), 60))
		}
		return Activity{}, r.Because(ErrNoActivity)
	case kind == Assignment && a.Kind != kind:
		return a, refusal.Invalid("`%s` is a contest, and this command is for an assignment.", a.ID).Because(ErrWrongKind)
	case kind == Contest && a.Kind != kind:
		return a, refusal.Invalid("`%s` is an assignment, and this command is for a contest.", a.ID).Because(ErrWrongKind)
	}
	return a, nil
}

// A Ref names an activity, or a part of one: "week1", "cup/3" or a bare "3".
type Ref struct {
	ID   ActivityID
	Part string
	Bare bool // only a challenge was named; ID is Practice until its contest is settled
}

var bareChallenge = regexp.MustCompile(`^(challenge-)?[0-9]+$`)

// ParseRef reads a Ref, in any letter case.
func ParseRef(typed string) Ref {
	typed = strings.ToLower(strings.TrimSpace(typed))
	if bareChallenge.MatchString(typed) {
		return Ref{ID: Practice, Part: typed, Bare: true}
	}
	id, part, _ := strings.Cut(typed, "/")
	return Ref{ID: ActivityID(id), Part: part}
}

var validID = regexp.MustCompile(`^[a-z0-9][a-z0-9-]{0,39}$`)

// ParseID reads the id of a new template, assignment or contest. Its error is a refusal.
func ParseID(typed string) (string, error) {
	id := strings.ToLower(strings.TrimSpace(typed))
	switch {
	case !validID.MatchString(id):
		return "", refusal.Invalid("%q cannot be an id. Use up to 40 letters (a to z), digits and hyphens, such as `week-1`.", phrase.Shorten(typed, 60)).At("id")
	case bareChallenge.MatchString(id):
		return "", refusal.Invalid("`%s` cannot be an id, because it names a challenge. Start with a word, such as `week-1`.", id).At("id")
	case id == string(Practice) || id == "grades" || id == "course":
		return "", refusal.Invalid("`%s` cannot be an id, because commands use that word. Choose another.", id).At("id")
	}
	return id, nil
}

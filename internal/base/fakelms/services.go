package fakelms

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// pageSize is the most items in a page of a list.
const pageSize = 50

type column struct {
	URL      string  `json:"id"`
	Label    string  `json:"label"`
	OutOf    float64 `json:"scoreMaximum"`
	Resource string  `json:"resourceId,omitempty"`

	marks map[string]mark
}

type mark struct {
	points    *float64
	at        time.Time
	byTeacher bool
}

func (l *LMS) service(courseID, path string) string {
	if l.Vendor == Moodle {
		path += "?type_id=3"
	}
	return l.URL + "/courses/" + courseID + path
}

func (l *LMS) addColumn(courseID string, c column) *column {
	c.URL, c.marks = l.service(courseID, "/lineitems/"+rand.Text()), map[string]mark{}
	l.course(courseID).columns = append(l.course(courseID).columns, &c)
	return &c
}

// Marks returns the points in a course's column, by person.
func (l *LMS) Marks(courseID, label string) map[string]float64 {
	marks := map[string]float64{}
	l.change(func() {
		for person, m := range l.labelled(courseID, label).marks {
			if m.points != nil {
				marks[person] = *m.points
			}
		}
	})
	return marks
}

// SetMark does what a teacher does who types a mark into the gradebook.
func (l *LMS) SetMark(courseID, label, person string, points float64) {
	l.change(func() { l.labelled(courseID, label).marks[person] = mark{&points, l.now(), true} })
}

// DeleteColumn deletes a column of the gradebook.
func (l *LMS) DeleteColumn(courseID, label string) {
	l.change(func() {
		c := l.course(courseID)
		c.columns = slices.DeleteFunc(c.columns, func(c *column) bool { return c.Label == label })
	})
}

func (l *LMS) labelled(courseID, label string) *column {
	found := slices.DeleteFunc(slices.Clone(l.course(courseID).columns), func(c *column) bool { return c.Label != label })
	if len(found) > 1 {
		l.t.Errorf("course %s has %d columns called %q", courseID, len(found), label)
	}
	return append(found, &column{marks: map[string]mark{}})[0]
}

// admit checks a request to a service: the token must have one of the scopes, and the header that media type.
func (l *LMS) admit(r *http.Request, header, media string, scopes ...string) error {
	granted, known := l.tokens[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")]
	switch {
	case !known:
		return refusal{http.StatusUnauthorized, "The token has expired."}
	case !slices.ContainsFunc(scopes, func(s string) bool { return slices.Contains(strings.Fields(granted), spec+s) }):
		return violation("the token has the scopes %q, and none of %q", granted, scopes)
	case !strings.Contains(r.Header.Get(header), "application/vnd.ims."+media+"+json"):
		return violation("%s is %q", header, r.Header.Get(header))
	case l.Vendor == Moodle && r.URL.Query().Get("type_id") != "3":
		return violation("the address has lost its query")
	case l.Vendor == Canvas && r.UserAgent() == "":
		return violation("there is no User-Agent")
	case l.limit == nil || l.limit.AllowN(l.now(), 1):
		return nil
	}
	l.refused++
	if l.Vendor == Canvas {
		return refusal{http.StatusForbidden, "403 Forbidden (Rate Limit Exceeded)"}
	}
	return refusal{http.StatusTooManyRequests, "Too many requests."}
}

// paged returns the page of a list that a request asks for, and the address of the next.
func paged[T any](l *LMS, r *http.Request, all []T) (items []T, next string) {
	query := r.URL.Query()
	from, _ := strconv.Atoi(query.Get("from"))
	if from+pageSize < len(all) {
		query.Set("from", strconv.Itoa(from+pageSize))
		next = l.URL + r.URL.Path + "?" + query.Encode()
	}
	return append([]T{}, all[min(from, len(all)):min(from+pageSize, len(all))]...), next
}

func (l *LMS) members(r *http.Request) (any, error) {
	if err := l.admit(r, "Accept", "lti-nrps.v2.membershipcontainer", "lti-nrps/scope/contextmembership.readonly"); err != nil {
		return nil, err
	}
	people, next := paged(l, r, l.course(r.PathValue("course")).members)
	members := []map[string]any{}
	for _, m := range people {
		member := map[string]any{"user_id": m.ID, "roles": m.Roles, "name": m.Name, "email": m.Email, "lis_person_sourcedid": m.StudentID}
		if m.Inactive {
			member["status"] = "Inactive"
		} else if l.Vendor != Brightspace {
			member["status"] = "Active"
		}
		members = append(members, member)
	}
	return page{map[string]any{"id": l.URL + r.URL.Path, "context": map[string]any{"id": r.PathValue("course")}, "members": members}, next}, nil
}

func (l *LMS) listColumns(r *http.Request) (any, error) {
	if err := l.admit(r, "Accept", "lis.v2.lineitemcontainer", "lti-ags/scope/lineitem", "lti-ags/scope/lineitem.readonly"); err != nil {
		return nil, err
	}
	resource := r.URL.Query().Get("resource_id")
	found := slices.DeleteFunc(slices.Clone(l.course(r.PathValue("course")).columns), func(c *column) bool { return resource != "" && c.Resource != resource })
	columns, next := paged(l, r, found)
	return page{columns, next}, nil
}

func (l *LMS) createColumn(r *http.Request) (any, error) {
	if err := l.admit(r, "Content-Type", "lis.v2.lineitem", "lti-ags/scope/lineitem"); err != nil {
		return nil, err
	}
	var c column
	if err := json.NewDecoder(r.Body).Decode(&c); err != nil || c.Label == "" || c.OutOf <= 0 {
		return nil, violation("the column is wrong: %+v, %v", c, err)
	}
	return l.addColumn(r.PathValue("course"), c), nil
}

func (l *LMS) columnOf(r *http.Request) (*column, error) {
	for _, c := range l.course(r.PathValue("course")).columns {
		if strings.Contains(c.URL, r.PathValue("column")) {
			return c, nil
		}
	}
	return nil, refusal{http.StatusNotFound, "There is no such column."}
}

func (l *LMS) results(r *http.Request) (any, error) {
	c, err := l.columnOf(r)
	if err := cmp.Or(l.admit(r, "Accept", "lis.v2.resultcontainer", "lti-ags/scope/result.readonly"), err); err != nil {
		return nil, err
	}
	var all []map[string]any
	for _, person := range slices.Sorted(maps.Keys(c.marks)) {
		if cmp.Or(r.FormValue("user_id"), person) == person {
			all = append(all, map[string]any{"userId": person, "resultScore": c.marks[person].points, "resultMaximum": c.OutOf})
		}
	}
	results, next := paged(l, r, all)
	return page{results, next}, nil
}

func (l *LMS) takeScore(r *http.Request) (any, error) {
	c, err := l.columnOf(r)
	if err := cmp.Or(l.admit(r, "Content-Type", "lis.v1.score", "lti-ags/scope/score"), err); err != nil {
		return nil, err
	}
	var score struct {
		User     string    `json:"userId"`
		Given    *float64  `json:"scoreGiven"`
		OutOf    float64   `json:"scoreMaximum"`
		Activity string    `json:"activityProgress"`
		Grading  string    `json:"gradingProgress"`
		At       time.Time `json:"timestamp"`
		Canvas   struct {
			KeepTeachers bool `json:"prioritize_non_tool_grade"`
		} `json:"https://canvas.instructure.com/lti/submission"`
	}
	if err := json.NewDecoder(r.Body).Decode(&score); err != nil || score.Activity == "" || score.At.IsZero() ||
		score.Given != nil && (score.OutOf <= 0 || score.Grading != "FullyGraded") {
		return nil, violation("the score is wrong: %+v, %v", score, err)
	}
	isStudent := slices.ContainsFunc(l.course(r.PathValue("course")).members, func(m Member) bool {
		return m.ID == score.User && !m.Inactive && slices.Contains(m.Roles, Learner)
	})
	old := c.marks[score.User]
	switch {
	case !isStudent && l.Vendor == Canvas:
		return nil, refusal{http.StatusUnprocessableEntity, "User not found in course or is not a student"}
	case !isStudent:
		return nil, refusal{http.StatusBadRequest, "That user cannot be graded."}
	case l.Vendor == Canvas && score.At.Before(old.at):
		return nil, refusal{http.StatusBadRequest, "Provided timestamp before last updated timestamp"}
	case l.Vendor == Moodle && score.At.Unix() <= old.at.Unix(), score.At.Before(old.at):
		return nil, refusal{http.StatusConflict, "There is a later score."}
	case l.Vendor == Canvas && old.byTeacher && score.Canvas.KeepTeachers:
		return struct{}{}, nil
	}
	if score.Given != nil {
		*score.Given *= c.OutOf / score.OutOf
	}
	c.marks[score.User] = mark{points: score.Given, at: score.At}
	l.accepted++
	return struct{}{}, nil
}

package web_test

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot/internal/core"
	"github.com/agon-chat/agon/bot/internal/face/web"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/face/web/webtest"
)

// Who may use a route. All others must be turned away.
const (
	anyone   = "stranger outsider operator cai ana tia teacher"
	signedIn = "outsider operator cai ana tia teacher"
	class    = "cai ana tia teacher" // cai came by a roster link
	staff    = "tia teacher"         // tia is an assistant
	teachers = "teacher"
	operator = "operator"
)

// rights has a row for each route, with whom it is for and, if its pattern is not enough, a path to try.
// In a pattern, {course} is filled in as 1, and {id} as cup for a contest and else week1. See webtest.NewClass.
var rights = map[string]struct{ who, path string }{
	"GET /{$}":                     {signedIn, "/"},
	"GET /courses/{course}":        {who: class},
	"GET /courses/{course}/events": {who: class},

	"GET /courses/{course}/dialogues/{id}":                 {who: class},
	"POST /courses/{course}/dialogues/{id}/start":          {who: class},
	"POST /courses/{course}/dialogues/{id}/resume":         {who: class},
	"POST /courses/{course}/dialogues/{id}/turn":           {who: class},
	"POST /courses/{course}/dialogues/{id}/leave":          {who: class},
	"GET /courses/{course}/dialogues/{id}/abandon":         {who: class},
	"POST /courses/{course}/dialogues/{id}/abandon":        {who: class},
	"GET /courses/{course}/dialogues/{id}/readings/{name}": {class, "/courses/1/dialogues/week1/readings/notes.txt"},
	"GET /courses/{course}/dialogues/{id}/report":          {who: class},
	"POST /courses/{course}/dialogues/{id}/appeal":         {who: class},

	"GET /courses/{course}/contests/{id}":              {who: class},
	"GET /courses/{course}/contests/{id}/files/{name}": {class, "/courses/1/contests/cup/files/rules.md"},
	"POST /courses/{course}/contests/{id}/try":         {who: class},
	"POST /courses/{course}/contests/{id}/submit":      {who: class},

	"GET /courses/{course}/class":                                 {who: staff},
	"GET /courses/{course}/class/search":                          {who: staff},
	"GET /courses/{course}/class/exceptions":                      {who: teachers},
	"GET /courses/{course}/class/students/{student}":              {staff, "/courses/1/class/students/ana"},
	"POST /courses/{course}/class/students/{student}":             {teachers, "/courses/1/class/students/ana"},
	"GET /courses/{course}/class/students/{student}/{id}":         {staff, "/courses/1/class/students/ana/week1"},
	"POST /courses/{course}/class/students/{student}/{id}/score":  {staff, "/courses/1/class/students/ana/week1/score"},
	"POST /courses/{course}/class/students/{student}/{id}/extend": {staff, "/courses/1/class/students/ana/week1/extend"},
	"GET /courses/{course}/desk":                                  {who: staff},
	"POST /courses/{course}/desk":                                 {who: staff},
	"POST /courses/{course}/desk/{id}":                            {who: staff},
	"GET /courses/{course}/desk/{id}/{session}":                   {staff, "/courses/1/desk/week1/1"},
	"POST /courses/{course}/desk/{id}/{session}":                  {staff, "/courses/1/desk/week1/1"},
	"POST /courses/{course}/desk/{id}/{session}/edit":             {staff, "/courses/1/desk/week1/1/edit"},
	"GET /courses/{course}/insights":                              {who: staff},
	"GET /courses/{course}/insights/misconceptions":               {who: staff},
	"GET /courses/{course}/insights/similar":                      {who: staff},
	"GET /courses/{course}/insights/{id}/followup":                {who: teachers},
	"POST /courses/{course}/insights/{id}/discover":               {who: teachers},
	"POST /courses/{course}/insights/{id}/count":                  {who: teachers},
	"POST /courses/{course}/insights/{id}/stop":                   {who: teachers},
	"POST /courses/{course}/insights/{id}/drop":                   {who: teachers},
	"POST /courses/{course}/insights/{id}/followup":               {who: teachers},

	"GET /courses/{course}/author":                                 {who: teachers},
	"GET /courses/{course}/author/templates/{id}":                  {teachers, "/courses/1/author/templates/bus"},
	"GET /courses/{course}/author/templates/{id}/text":             {teachers, "/courses/1/author/templates/bus/text"},
	"GET /courses/{course}/author/templates/{id}/versions":         {teachers, "/courses/1/author/templates/bus/versions"},
	"GET /courses/{course}/author/activities/{id}":                 {who: teachers},
	"GET /courses/{course}/author/activities/{id}/regrade/compare": {who: teachers},
	"GET /courses/{course}/manage":                                 {who: teachers},
	"GET /courses/{course}/manage/roster":                          {who: teachers},
	"GET /courses/{course}/manage/people/{user}":                   {teachers, "/courses/1/manage/people/ben"},
	"GET /courses/{course}/manage/staff":                           {who: teachers},
	"GET /courses/{course}/manage/usage":                           {who: teachers},
	"GET /courses/{course}/manage/audit":                           {who: teachers},
	"GET /courses/{course}/manage/exports/grades":                  {who: teachers},
	"GET /courses/{course}/manage/exports/course":                  {who: teachers},
	"GET /courses/{course}/manage/exports/links.csv":               {who: teachers},
	"GET /courses/{course}/manage/exports/audit.csv":               {who: teachers},
	"GET /courses/{course}/manage/exports":                         {who: staff},
	"GET /courses/{course}/manage/exports/{id}":                    {who: staff},
	"POST /courses/{course}/author/templates/{id}/reading/remove":  {teachers, "/courses/1/author/templates/bus/reading/remove"},
	"POST /courses/{course}/author/templates/{id}/example/remove":  {teachers, "/courses/1/author/templates/bus/example/remove"},
	"POST /courses/{course}/author/activities/{id}/regrade/decide": {who: teachers},
	"POST /courses/{course}/manage/venues/add":                     {who: teachers},
	"POST /courses/{course}/manage/venues/remove":                  {who: teachers},
	"POST /courses/{course}/manage/roster/claims":                  {who: teachers},
	"POST /courses/{course}/manage/people/{user}/unlink":           {teachers, "/courses/1/manage/people/ben/unlink"},
	"POST /courses/{course}/manage/people/{user}/keep":             {teachers, "/courses/1/manage/people/ben/keep"},

	"GET /courses/{course}/author/new-template":              {who: teachers},
	"POST /courses/{course}/author/new-template":             {who: teachers},
	"GET /courses/{course}/author/new-assignment":            {who: teachers},
	"POST /courses/{course}/author/new-assignment":           {who: teachers},
	"GET /courses/{course}/author/new-contest":               {who: teachers},
	"POST /courses/{course}/author/new-contest":              {who: teachers},
	"GET /courses/{course}/author/templates/{id}/edit":       {teachers, "/courses/1/author/templates/bus/edit"},
	"POST /courses/{course}/author/templates/{id}/edit":      {teachers, "/courses/1/author/templates/bus/edit"},
	"GET /courses/{course}/author/templates/{id}/rubric":     {teachers, "/courses/1/author/templates/bus/rubric"},
	"POST /courses/{course}/author/templates/{id}/rubric":    {teachers, "/courses/1/author/templates/bus/rubric"},
	"GET /courses/{course}/author/templates/{id}/reading":    {teachers, "/courses/1/author/templates/bus/reading"},
	"POST /courses/{course}/author/templates/{id}/reading":   {teachers, "/courses/1/author/templates/bus/reading"},
	"GET /courses/{course}/author/templates/{id}/example":    {teachers, "/courses/1/author/templates/bus/example"},
	"POST /courses/{course}/author/templates/{id}/example":   {teachers, "/courses/1/author/templates/bus/example"},
	"GET /courses/{course}/author/templates/{id}/preview":    {teachers, "/courses/1/author/templates/bus/preview"},
	"POST /courses/{course}/author/templates/{id}/preview":   {teachers, "/courses/1/author/templates/bus/preview"},
	"GET /courses/{course}/author/templates/{id}/rehearsal":  {teachers, "/courses/1/author/templates/bus/rehearsal"},
	"POST /courses/{course}/author/templates/{id}/rehearsal": {teachers, "/courses/1/author/templates/bus/rehearsal"},
	"GET /courses/{course}/author/templates/{id}/publish":    {teachers, "/courses/1/author/templates/bus/publish"},
	"POST /courses/{course}/author/templates/{id}/publish":   {teachers, "/courses/1/author/templates/bus/publish"},
	"GET /courses/{course}/author/templates/{id}/discard":    {teachers, "/courses/1/author/templates/bus/discard"},
	"POST /courses/{course}/author/templates/{id}/discard":   {teachers, "/courses/1/author/templates/bus/discard"},
	"GET /courses/{course}/author/activities/{id}/edit":      {who: teachers},
	"POST /courses/{course}/author/activities/{id}/edit":     {who: teachers},
	"GET /courses/{course}/author/activities/{id}/close":     {who: teachers},
	"POST /courses/{course}/author/activities/{id}/close":    {who: teachers},
	"GET /courses/{course}/author/activities/{id}/withdraw":  {who: teachers},
	"POST /courses/{course}/author/activities/{id}/withdraw": {who: teachers},
	"GET /courses/{course}/author/activities/{id}/release":   {who: teachers},
	"GET /courses/{course}/author/activities/{id}/restore":   {who: teachers},
	"POST /courses/{course}/author/activities/{id}/release":  {who: teachers},
	"POST /courses/{course}/author/activities/{id}/restore":  {who: teachers},
	"GET /courses/{course}/author/activities/{id}/regrade":   {who: teachers},
	"POST /courses/{course}/author/activities/{id}/regrade":  {who: teachers},
	"GET /courses/{course}/author/contests/{id}/team":        {who: teachers},
	"POST /courses/{course}/author/contests/{id}/team":       {who: teachers},
	"GET /courses/{course}/author/contests/{id}/disqualify":  {who: teachers},
	"POST /courses/{course}/author/contests/{id}/disqualify": {who: teachers},
	"GET /courses/{course}/author/contests/{id}/reinstate":   {who: teachers},
	"POST /courses/{course}/author/contests/{id}/reinstate":  {who: teachers},
	"GET /courses/{course}/manage/settings":                  {who: teachers},
	"POST /courses/{course}/manage/settings":                 {who: teachers},
	"GET /courses/{course}/manage/apply":                     {who: teachers},
	"POST /courses/{course}/manage/apply":                    {who: teachers},
	"GET /courses/{course}/manage/copy":                      {who: teachers},
	"POST /courses/{course}/manage/copy":                     {who: teachers},
	"GET /courses/{course}/manage/archive":                   {who: teachers},
	"POST /courses/{course}/manage/archive":                  {who: teachers},
	"GET /courses/{course}/manage/roster/upload":             {who: teachers},
	"POST /courses/{course}/manage/roster/upload":            {who: teachers},
	"GET /courses/{course}/manage/roster/invite":             {who: teachers},
	"POST /courses/{course}/manage/roster/invite":            {who: teachers},
	"GET /courses/{course}/manage/people/{user}/invite":      {teachers, "/courses/1/manage/people/ben/invite"},
	"POST /courses/{course}/manage/people/{user}/invite":     {teachers, "/courses/1/manage/people/ben/invite"},
	"GET /courses/{course}/manage/people/{user}/link":        {teachers, "/courses/1/manage/people/ben/link"},
	"POST /courses/{course}/manage/people/{user}/link":       {teachers, "/courses/1/manage/people/ben/link"},
	"GET /courses/{course}/manage/people/{user}/role":        {teachers, "/courses/1/manage/people/ben/role"},
	"POST /courses/{course}/manage/people/{user}/role":       {teachers, "/courses/1/manage/people/ben/role"},
	"GET /courses/{course}/manage/people/{user}/erase":       {teachers, "/courses/1/manage/people/ben/erase"},
	"POST /courses/{course}/manage/people/{user}/erase":      {teachers, "/courses/1/manage/people/ben/erase"},
	"GET /courses/{course}/author/contests/{id}/entries":     {who: staff},
	"POST /courses/{course}/author/contests/{id}/entries":    {who: staff},
	"GET /courses/{course}/author/contests/{id}/unname":      {who: staff},
	"POST /courses/{course}/author/contests/{id}/unname":     {who: staff},

	"GET /cups/{course}/{id}":             {who: anyone},
	"GET /cups/{course}/{id}/board.json":  {who: anyone},
	"GET /cups/{course}/{id}/screen":      {who: anyone},
	"GET /cups/{course}/{id}/preview.png": {who: anyone},
	"GET /cups/{course}/{id}/finale":      {who: anyone},
	"GET /cups/{course}/{id}/race":        {who: anyone},
	"GET /play":                           {who: anyone},
	"GET /play/{challenge}":               {anyone, "/play/1"},
	"POST /play/{challenge}":              {anyone, "/play/1"},
	"GET /play/{challenge}/files/{name}":  {anyone, "/play/1/files/rules.md"},
	"GET /play/lessons/{lesson}":          {anyone, "/play/lessons/move"},
	"POST /play/lessons/{lesson}":         {anyone, "/play/lessons/move"},

	"GET /login":                   {who: anyone},
	"GET /login/{token}":           {anyone, "/login/WRONG"},
	"POST /login/{token}":          {anyone, "/login/WRONG"},
	"POST /logout":                 {who: signedIn},
	"GET /account":                 {who: signedIn},
	"POST /account/language":       {who: signedIn},
	"POST /account/end":            {who: signedIn},
	"POST /account/link":           {who: signedIn},
	"POST /account/token":          {class, "/account/token?course=1"},
	"POST /account/token/end":      {class, "/account/token/end?course=1"},
	"GET /courses/{course}/mydata": {who: class},
	"GET /courses/{course}/alias":  {who: class},
	"POST /courses/{course}/alias": {who: class},

	"GET /lti/jwks": {who: anyone}, "GET /lti/register": {who: anyone}, "POST /lti/register": {who: anyone},
	"GET /lti/login": {who: anyone}, "POST /lti/login": {who: anyone}, "POST /lti/launch": {who: anyone},
	"POST /lti/tie": {who: anyone}, "POST /lti/choose": {who: anyone},
	"GET /courses/{course}/manage/lms":           {who: teachers},
	"POST /courses/{course}/manage/lms/invite":   {who: teachers},
	"POST /courses/{course}/manage/lms/register": {who: teachers},
	"POST /courses/{course}/manage/lms/refresh":  {who: teachers},
	"POST /courses/{course}/manage/lms/untie":    {who: teachers},
	"GET /courses/{course}/logins":               {who: class},
	"POST /courses/{course}/logins":              {who: "ana tia teacher"}, // a roster link joins no logins
	"GET /operator/lms":                          {who: operator},
	"POST /operator/lms":                         {who: operator},

	"GET /operator":                 {who: operator},
	"POST /operator":                {who: operator},
	"GET /courses/{course}/invite":  {who: teachers},
	"POST /courses/{course}/invite": {who: teachers},
}

func pathFor(pattern string) (method, path string) {
	method, path, _ = strings.Cut(pattern, " ")
	id := "week1"
	if strings.Contains(path, "/contests/") {
		id = "cup"
	}
	return method, cmp.Or(rights[pattern].path, strings.NewReplacer("{course}", "1", "{id}", id).Replace(path))
}

// Each POST has an empty form. So the test asks only that those who are allowed get past the check of rights, and meet no fault.
func TestEveryRouteAsEveryone(t *testing.T) {
	t.Parallel()
	s := webtest.NewClass(t)
	cai := s.Invited("Cai")
	signIn := map[string]func() *webtest.Client{
		"stranger": s.Stranger,
		"outsider": func() *webtest.Client { return s.SignIn(s.Outsider()) },
		"operator": s.Operator,
		"cai":      func() *webtest.Client { return s.Open(cai) },
		"ana":      func() *webtest.Client { return s.SignIn(s.Person("ana")) },
		"tia":      func() *webtest.Client { return s.SignIn(s.Person("tia")) },
		"teacher":  func() *webtest.Client { return s.SignIn(s.Teacher()) },
	}
	routes := web.Routes(core.New(core.Config{}))
	for name := range strings.FieldsSeq(anyone) {
		client := signIn[name]()
		for _, route := range routes {
			row, ok := rights[route.Pattern]
			method, path := pathFor(route.Pattern)
			if !ok || strings.Contains(path, "{") {
				t.Fatalf("%s needs a row with a whole path in the table of rights", route.Pattern)
			}
			got := client.Do(method, path, "application/x-www-form-urlencoded", nil)
			checkAnswer(t, route, name, slices.Contains(strings.Fields(row.who), name), got)
			s.Wait(2 * time.Second) // for the limit on commands
			if path == "/logout" {
				client = signIn[name]()
			}
		}
	}
	if len(rights) != len(routes) {
		t.Errorf("the table of rights has %d rows for %d routes", len(rights), len(routes))
	}
}

func checkAnswer(t *testing.T, route page.Route, name string, allowed bool, got webtest.Page) {
	t.Helper()
	inCourse := slices.Contains(strings.Fields(class), name)
	want := http.StatusNotFound
	switch {
	case allowed:
		// A page of the course shows that the caller got in, even if what it names is not there.
		keptOut := got.Status == http.StatusNotFound && route.Who >= page.Known && !strings.Contains(got.Body, "Reasoning Well") ||
			got.Status == http.StatusNotFound && route.Who == page.Operator
		if keptOut || slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusInternalServerError}, got.Status) {
			t.Errorf("%s as %s: %d %s", route.Pattern, name, got.Status, got.Text())
		}
		return
	case name == "stranger":
		want = http.StatusUnauthorized
	case inCourse && route.Who != page.Operator:
		want = http.StatusForbidden
	}
	if got.Status != want {
		t.Errorf("%s as %s: %d, want %d", route.Pattern, name, got.Status, want)
	}
	if !inCourse && strings.Contains(got.Body, "Reasoning Well") {
		t.Errorf("%s shows %s the course's title", route.Pattern, name)
	}
}

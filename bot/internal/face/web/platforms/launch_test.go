package platforms_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"

	"github.com/agon-chat/agon/bot/internal/face/web/webtest"
	"github.com/agon-chat/agon/bot/internal/machinery/lti"
	"github.com/agon-chat/agon/internal/base/fakelms"
)

func TestATermInEachLMS(t *testing.T) {
	t.Parallel()
	for _, v := range fakelms.Vendors {
		t.Run(string(v), func(t *testing.T) {
			t.Parallel()
			s := connected(t, v)
			s.AddLink("cup")
			ana, landed := s.Launch("ana", bus)
			if landed.Path != "/courses/1/dialogues/week1" {
				t.Fatalf("the launch leads to %s", landed.Path)
			}
			work(ana, "week1")
			work(ana, "held")
			s.score("week1", "ben", "15/20") // who has never come
			s.hasMarks("c", bus, marks{"ana": 16, "ben": 15})
			s.hasMarks("c", "Held back", nil)

			s.Teacher().Do("/challenge-admin release held")
			s.hasMarks("c", "Held back", marks{"ana": 80})
			s.score("week1", "ana", "90")
			s.score("week1", "ben", "excused")
			s.hasMarks("c", bus, marks{"ana": 18})

			cai, _ := s.Launch("cai", "The cup")
			cai.Post("/courses/1/contests/cup/submit", "challenge", "1", "program", "else: wait").Is(200)
			s.hasMarks("c", "The cup", nil)
			s.Teacher().Do("/challenge-admin close cup")
			s.hasMarks("c", "The cup", marks{"cai": 0})
			prof, _ := s.Launch("prof", fakelms.Navigation)
			prof.Get("/courses/1/manage/lms").Says("Course c", "3 students", "The night bus 2 0 0")
		})
	}
}

func TestABadLaunchIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	s := connected(t, fakelms.Moodle)
	claim := func(name string, value any) func(*fakelms.Token) {
		return func(token *fakelms.Token) { token.Claims[name] = value }
	}
	otherBrowser := s.Signed(s.Stranger(), s.LMS.StartURL("c", "ben", bus)).Get("state")
	for cause, change := range map[string]func(*fakelms.Token){
		"signature":            func(token *fakelms.Token) { token.Key = fakelms.ForeignKey() },
		"algorithm":            func(token *fakelms.Token) { token.Key = jose.SigningKey{Algorithm: jose.HS256, Key: make([]byte, 32)} },
		"issuer":               claim("iss", "https://other.example"),
		"audience":             claim("aud", "other"),
		"deployment":           claim("https://purl.imsglobal.org/spec/lti/claim/deployment_id", "other"),
		"has expired":          claim("exp", s.Now().Add(-2*time.Minute).Unix()),
		"nonce is not":         claim("nonce", "other"),
		"anonymous":            claim("sub", ""),
		"lists you as neither": claim("https://purl.imsglobal.org/spec/lti/claim/roles", []string{fakelms.Mentor}),
		"has no state":         func(token *fakelms.Token) { token.State = "" },
		"state is not one":     func(token *fakelms.Token) { token.State = otherBrowser },
	} {
		s.LMS.Tamper(change)
		ana, refused := s.Launch("ana", bus)
		if refused.Says(cause).Status/100 != 4 {
			t.Errorf("%s: status %d", cause, refused.Status)
		}
		ana.Get("/courses/1").Is(401)
	}

	ana := s.Stranger()
	launch := s.Signed(ana, s.LMS.StartURL("c", "ana", bus))
	site, _ := url.Parse(s.URL)
	cookies := ana.HTTP.Jar.Cookies(site)
	ana.PostLaunch(launch).Is(200)
	thief := s.Stranger()
	thief.HTTP.Jar.SetCookies(site, cookies)
	thief.PostLaunch(launch).Is(403).Says("nonce has been used")

	s.Stranger().Get("/lti/login?iss=https://other.example").Is(404).Says("no registration", "other.example")
	s.LMS.RotateKey()
	_, landed := s.Launch("ana", bus)
	landed.Is(200)
}

func TestALaunchReachesOnlyItsRoleAndCourse(t *testing.T) {
	t.Parallel()
	s := connected(t, fakelms.Canvas)
	s.Outsider().Do("/challenge-admin contest away challenges=1 cases=4")
	s.LMS.Enrol("c", fakelms.Member{ID: "lee", Name: "Lee", Roles: []string{fakelms.Lecturer, fakelms.Learner}})
	for person, want := range map[string]int{"lee": 403, "tia": 403, "prof": 200} {
		c, _ := s.Launch(person, bus)
		c.Get("/courses/1/manage/lms").Is(want)
		c.Get("/courses/2").Is(404)
	}
	s.Teacher().Do("/challenge-admin staff list").Says("Tia", "assistant", "Prof Rao").Lacks("Lee")
	_, refused := s.Launch("tia", fakelms.Choose)
	refused.Is(403).Says("Only a course's instructors")

	ana, landed := s.Launch("ana", bus)
	if policy := landed.Header.Get("Content-Security-Policy"); !strings.HasSuffix(policy, "frame-ancestors "+s.LMS.Issuer()+" "+s.LMS.URL) {
		t.Errorf("the policy is %s", policy)
	}
	s.Wait(12 * time.Hour)
	ana.Get("/courses/1").Is(401).Says("From your learning platform")
}

func TestCodesAndInvitationsWorkOnce(t *testing.T) {
	t.Parallel()
	s := newSchool(t, fakelms.Brightspace)
	address, code := s.Invitation()
	path := strings.TrimPrefix(s.LMS.Invite(address), s.URL)
	s.LMS.SetFault(func(*http.Request) int { return 503 })
	s.Stranger().Post(path).Says("503", "still works")
	s.LMS.SetFault(nil)
	s.Register(address)
	s.Stranger().Post(path).Says("has been used")

	_, early := s.Launch("ana", fakelms.Navigation)
	early.Says("not connected to Agon yet")
	s.Tie("c", "AAAAA-AAAAA").Refuses("code", "no such code")
	s.Tie("c", strings.ToLower(code)).Says("Reasoning Well")
	s.LMS.Enrol("d", instructor)
	s.Tie("d", code).Refuses("code", "has been used")
	_, code = s.Invitation()
	s.Wait(15 * 24 * time.Hour)
	s.Tie("d", code).Refuses("code", "expired")
}

func TestTheOperatorLetsInstructorsStartCoursesAndRotatesTheKey(t *testing.T) {
	t.Parallel()
	s := connected(t, fakelms.Moodle)
	s.LMS.Enrol("d", instructor, student("dee"))
	prof, operator := s.Stranger(), s.Operator()
	ticket := s.Follow(prof, s.LMS.StartURL("d", "prof", fakelms.Navigation)).Lacks("Start a new course").Find(`name="ticket" value="(\w+)"`)
	prof.Post("/lti/tie", "ticket", ticket, "create", "yes").Is(403)
	operator.Post("/operator/lms", "registration", "1", "action", "allow")
	prof.Post("/lti/tie", "ticket", ticket, "create", "yes").Says("Course d")
	prof.Get("/courses/2/manage/lms").Says("1 student")
	operator.Post("/operator/lms", "registration", "1", "action", "remove").Says("A course is tied")

	s.Wait(48 * time.Hour)
	operator.Post("/operator/lms", "action", "rotate")
	for day, published := range []int{2, 2, 1} {
		if got := strings.Count(s.Stranger().Get("/lti/jwks").Lacks(`"d":`).Body, `"kid"`); got != published {
			t.Errorf("on day %d, %d keys are published", day, got)
		}
		s.score("week1", "ana", fmt.Sprint(day+1, "/20"))
		s.hasMarks("c", bus, marks{"ana": float64(day + 1)})
		s.Wait(24 * time.Hour)
	}
}

func TestARegistrationByHand(t *testing.T) {
	t.Parallel()
	s := newSchool(t, fakelms.Blackboard)
	s.LMS.RegisterByHand(fakelms.Tool{LoginURL: s.URL + "/lti/login", Redirects: []string{s.URL + "/lti/launch"}, KeysURL: s.URL + "/lti/jwks", Scope: string(lti.ScopeScores)})
	teacher := s.SignIn(s.Teacher())
	register := func(deployment, keys string) webtest.Page {
		return teacher.Post("/courses/1/manage/lms/register", "issuer", s.LMS.Issuer(), "client_id", " "+fakelms.ClientID, "deployment", deployment,
			"auth_url", s.LMS.AuthURL(), "token_url", s.LMS.URL+"/token", "keys_url", keys)
	}
	register("first", "jwks").Refuses("keys_url", "whole address").Find(`name="deployment"[^>]*value="(first)"`)
	register("first", s.LMS.URL+"/jwks").Says("Registered")
	register("first", "https://elsewhere.example/jwks").Refuses("client_id", "other addresses")
	_, refused := s.Launch("prof", fakelms.Navigation)
	refused.Says("deployment", fakelms.Deployment)
	teacher.Post("/courses/1/manage/lms/register", "issuer", s.LMS.Issuer(), "client_id", fakelms.ClientID, "deployment", fakelms.Deployment).Says("Registered")
	s.Tie("c", teacher.Post("/courses/1/manage/lms/invite").Find(`<code>(\w{5}-\w{5})`)).Says("Reasoning Well")

	for _, fault := range []int{0, 401} {
		s.LMS.SetFault(func(*http.Request) int { return fault })
		if found, err := s.Bot.CheckLMSs(t.Context()); err != nil || len(found) != 1 || (found[0].Fix == "") != (fault == 0) {
			t.Errorf("with the fault %d, the check finds %+v, %v", fault, found, err)
		}
	}
}

func TestABrowserThatKeepsNoCookieIsOfferedAWindow(t *testing.T) {
	t.Parallel()
	s := connected(t, fakelms.Canvas)
	frame := s.Stranger()
	frame.HTTP.Jar = nil
	frame.Header.Set("Sec-Fetch-Dest", "iframe")
	_, login := webtest.FormOf(s.Read(frame.HTTP.Get(s.LMS.StartURL("c", "ana", bus)))) //nolint:bodyclose // Read closes it
	again := frame.Get("/lti/login?" + login.Encode()).Says("inside this page").Find(`href="([^"]+)" target="_blank"`)
	window := s.Stranger()
	_, launch := webtest.FormOf(window.Get(again).Body)
	window.PostLaunch(launch).Says(bus, "Ana Student")
}

func TestBrowserInAFrameWithThirdPartyCookiesBlocked(t *testing.T) {
	t.Parallel()
	s := newSchool(t, fakelms.Canvas)
	address, code := s.Invitation()
	b := webtest.NewBrowser(t, "").BlockThirdPartyCookies()
	b.Go(s.LMS.Invite(address)).Check("lms-register").Follow("Register").Sees("Agon is registered")

	const press = `document.querySelector("main .primary").click()`
	b.Go(s.LMS.PageURL("c", "prof", fakelms.Choose))
	b.InFrame("Connect this course", fmt.Sprintf(`(document.querySelector("[name=code]").value = %q, %s)`, code, press))
	b.InFrame("Choose what to link to", `(document.querySelector("[value=week1]").click(), `+press+")")
	b.InFrame("The LMS has the links", "0")

	b.Go(s.LMS.PageURL("c", "ana", bus))
	if kept := b.InFrame("Harwick", `(document.cookie = "plain=1; SameSite=None; Secure", document.cookie)`); kept != "" {
		t.Fatalf("third-party cookies are not blocked: the frame kept %q", kept)
	}
	b.InFrame("Harwick", press)
	for i, shown := range []string{"Where would you begin?", turns[0]} {
		s.Settle()
		b.InFrame(shown, fmt.Sprintf(`(document.querySelector("textarea").value = %q, document.querySelector("textarea").form.requestSubmit())`, turns[i]))
		b.InFrame(turns[i], "0")
	}
	b.InFrame("of 100", "0")
	s.hasMarks("c", bus, marks{"ana": 16})

	s.LMS.SetMark("c", bus, "ben", 12)
	s.score("week1", "ben", "50")
	s.Wait(time.Minute)
	b.Go(s.LMS.StartURL("c", "prof", fakelms.Choose)).Sees("Choose what to link to").Check("lms-choose")
	b.Go(s.LMS.StartURL("c", "prof", fakelms.Navigation)).Sees("Reasoning Well")
	b.Go(s.URL + "/courses/1/manage/lms").Follow("Get an address and a code").Click("Register by hand").Check("lms")
	b.Go(s.URL + "/courses/1/logins").Check("lms-join")
	s.LMS.Enrol("d", instructor)
	b.Go(s.LMS.StartURL("d", "prof", fakelms.Navigation)).Sees("Connect this course").Check("lms-tie")
	s.Browser(s.Operator()).Go("/operator/lms").Check("lms-operator")
}

package dialogues_test

import (
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/internal/app/scripted"
	"github.com/agon-chat/agon/internal/app/transcripts"
	"github.com/agon-chat/agon/session"
)

// seesNone fails the test if any command of a student's, or any file that one sends, has one of the texts.
func (c *class) seesNone(p bottest.Person, texts ...string) {
	c.t.Helper()
	for _, line := range []string{"status", "list", "show week1", "report", "report week1 attempt=1", "mydata"} {
		heard := p.Do("/challenge " + line).Lacks(texts...).Lacks(criteria)
		for _, post := range heard.Posts {
			for _, f := range post.Files {
				for _, text := range append(texts, criteria) {
					if strings.Contains(string(f.Data), text) {
						c.t.Fatalf("%s gives %q away:\n%s", line, text, f.Data)
					}
				}
			}
		}
	}
}

func TestAHeldGradeShowsNowhereUntilItIsReleased(t *testing.T) {
	c := newClass(t)
	secrets := []string{"73", "87", feedback, "in line with", "Generous.", ", passed", `"passed": true`, `"counts": true`}
	c.admin("set week1 release=review")
	c.model.SetScore(73)
	c.complete(c.ana).Says("Completed", "once staff have looked").Lacks(secrets...)
	c.ana.Do("/challenge appeal week1 Please look at turn 2.")
	c.admin("override week1 @ana 87 Generous.").Says("once it is released").To("ana").Says("answered your appeal").Lacks(secrets...)
	c.Wait(untilClosed).Silent()
	c.seesNone(c.ana, secrets...)
	c.expect("week1", "ana", "score=87")

	c.admin("review").Says("1 grade held back")
	once(t, c.teacher.Press("Release week1").To("ana"), "Score: 87", "Generous.")
	c.admin("release week1").Says("no grade that is held").To("ana").Silent()
	c.ana.Do("/challenge report").Says("87", feedback)
}

func TestAGradeGivenAfterAReleaseIsHeldAgain(t *testing.T) {
	c := newClass(t)
	c.admin("set week1 release=review")
	c.complete(c.ana)
	c.admin("release week1")
	c.model.SetScore(93)
	c.complete(c.ana).Lacks("93")
	c.seesNone(c.ana, "93", "Attempt 2 is the one")
	c.admin("set week1 release=now").To("ana").Says("Score: 93")
}

func TestGradesComeOutAtEachStudentsClose(t *testing.T) {
	c := newClass(t)
	c.admin("set week1 release=close")
	c.complete(c.ana).Says("when it closes").Lacks("Score")
	c.complete(c.ben)
	c.admin("extend week1 @ben closes=+1d")
	closed := c.Wait(untilClosed)
	once(t, closed.To("ana"), "Score: 80")
	closed.To("ben").Silent()
	c.seesNone(c.ben, "80", feedback)
	once(t, c.Wait(24*time.Hour), "Score: 80")
}

func TestHiddenDimensionsShowNowhere(t *testing.T) {
	c := newClass(t)
	c.admin("set week1 dimensions=no")
	c.model.Say(session.CallVerdict, `{"feedback":"Fine.","passed":true,"score":94}`)
	c.complete(c.ana).Says("Score: 87")
	c.seesNone(c.ana, "ompleteness", "in line with", ": 80", ": 94", "judge 94")
	c.admin("report week1 @ana").Says("Completeness: 80", "judge 94")
}

func TestAGradeAtOddsWithItselfIsFlagged(t *testing.T) {
	c := newClass(t)
	c.model.Say(session.CallVerdict, `{"feedback":"Poor.","passed":false,"score":40}`)
	c.complete(c.ana).Lacks("lagged")
	c.model.Say(session.CallVerdict, `{"feedback":"Fine.","passed":false,"score":80}`)
	c.complete(c.ben)
	c.complete(c.Person("cy"))
	c.admin("review week1").Says("To review: 2", "gave 40, not passed; the dimensions average 80", "gave 80, not passed").Lacks("cy")
	c.admin("export grades").Says("week1 includes 2 grades flagged for review", "[Review]")
	c.admin("override week1 @ben 80 passed=yes It passes.")
	c.admin("review").Says("To review: 1").Lacks("ben")
}

func TestAnAppealIsSettledByAScore(t *testing.T) {
	c := newClass(t)
	c.ana.Do("/challenge appeal week1 Unfair!").Says("nothing to appeal")
	c.complete(c.ana)
	c.ana.Press("Report")
	c.ana.Press("Appeal")
	c.ana.Fill(chat.Args{"text": "Turn 2 answers it."}).To("teacher").Says("ana appeals attempt 1", "Turn 2 answers it.")
	c.ana.Do("/challenge appeal week1 So does turn 1.").Says("added").To("teacher").Silent()
	c.ana.Do("/challenge report").Says("with the staff")
	c.admin("review").Says("appeals: “Turn 2 answers it. / So does turn 1.”")
	c.teacher.Press("1. ana").Says("Turn 2 answers it.", "So does turn 1.", scripted.Name)
	c.teacher.Press("Give a score")
	c.teacher.Fill(chat.Args{"score": "140", "reason": "It stands."}).Says("score: ", "0 to 100")
	c.teacher.Fill(chat.Args{"reason": "It stands."}).To("ana").Says("answered your appeal", "Score: 80", "It stands.")
	c.admin("review").Says("Nothing is appealed")
}

func TestOverrides(t *testing.T) {
	c := newClass(t)
	c.ben.Do("/challenge start week1")
	c.ben.Say(first)
	c.admin("override week1 @ben 50 Early.").Says("still under way")
	c.admin("override week1 @cy 50 attempt=1 Absent.").Says("has not started")
	c.complete(c.ana)
	c.model.SetScore(70)
	c.complete(c.ana)
	c.ana.Do("/challenge-admin override week1 @ana 100 Mine.").Says("Only the staff")
	c.admin("override week1 @ana 30 Copied. attempt=2").Says("before the reason")
	c.admin("override week1 @ana 30 attempt=3 Copied.").Says("from 1 to 2")
	c.admin("override week1 @ana 30 Copied.").Says("attempt 1", "30, not passed", "Attempt 2, with 70, is the one that counts")
	c.admin("override week1 @ana 55% attempt=2 passed=yes Just enough.")
	c.expect("week1", "ana", "attempt=2", "counts=true", "score=55", "passed=true", "model_score=70")
}

func TestARegradeIsShownBeforeItChangesAnything(t *testing.T) {
	c := newClass(t)
	c.complete(c.ana)
	c.complete(c.ben)
	c.admin("override week1 @ben 95 Excellent.")
	c.teacher.Do("/challenge-admin apply", bottest.File{Name: "c.yaml", Data: strings.Replace(ethics, "lighthouse keepers", "shift workers", 1)})
	c.model.SetScore(55)
	c.admin("regrade week1 version=3").Says("no version 3")

	c.admin("regrade week1").Says("ana (1) | 80 | 55")
	c.teacher.Press("Discard").Says("no grade has changed")
	c.teacher.Press("Apply").Says("has been applied, discarded or replaced")
	inOrder(t, c.lastPrompt(session.CallVerdict), "lighthouse keepers")

	c.model.Fail(session.CallDimensions, scripted.Outage)
	shown := join(c.admin("regrade week1 version=2"), c.Wait(time.Minute)).Says("ana (1) | 80 | 55", "* ben (1) | 80 | 55", "1 down", "<week1-regrade.csv>")
	shown.To("ana").Silent()
	inOrder(t, c.lastPrompt(session.CallVerdict), "shift workers")
	c.expect("week1", "ana", "score=80")

	applied := c.teacher.Press("Apply").Says("2 new grades", "1 result")
	applied.To("ana").Says("graded again", "55, not passed")
	applied.To("ben").Silent()
	c.expect("week1", "ben", "score=95", "model_score=55")

	file, err := transcripts.Read(c.admin("export week1 json").File(".json"))
	if err != nil {
		t.Fatal(err)
	}
	ben := file.Sessions[1]
	if o, _ := ben.Override(); o.Score != 95 || len(ben.Grades) != 2 || ben.Grades[0].Score != 80 || ben.Grades[1].Version != 2 || ben.Brief.Criteria != criteria || len(ben.Transcript) != 5 {
		t.Errorf("exported %+v", ben)
	}
}

func TestARegradeThatFailsChangesNothing(t *testing.T) {
	c := newClass(t)
	c.complete(c.ana)
	c.model.Fail(session.CallVerdict, scripted.Score140, scripted.CutOff, scripted.Refusal)
	c.admin("regrade week1").Says("Could not be graded").Lacks("[Apply]")
	c.expect("week1", "ana", "score=80")
}

func TestErasingLeavesNothingAndStopsWhatIsUnderWay(t *testing.T) {
	c := newClass(t)
	c.complete(c.ana)
	c.complete(c.ben)
	c.admin("regrade week1")
	c.ana.Do("/challenge start quick")
	c.model.SetOutage(true)
	c.ana.Say(first)
	inOrder(t, string(c.ana.Do("/challenge mydata").File(".json")), `"week1"`, second, feedback, `"quick"`, first)
	c.admin("erase @ana")
	c.teacher.Press("Erase")
	c.model.SetOutage(false)
	c.Wait(time.Hour).Silent()
	c.teacher.Press("Apply").Says("1 new grade")
	if file := string(c.admin("export week1 json").File(".json")); strings.Contains(file, `"ana"`) {
		t.Errorf("the export is\n%s", file)
	}
	c.ana.Say(second).Lacks("your answer")
}

func TestNoAttemptIsSaidToCountWhileAnotherHasNoScoreToShow(t *testing.T) {
	c := newClass(t)
	c.admin("set week1 release=review")
	c.complete(c.ana)
	c.admin("release week1")
	c.model.SetScore(93)
	c.complete(c.ana).Says("Attempt 1, with 80, is the best of those with a score so far")
	c.seesNone(c.ana, "the one that counts")
	c.admin("release week1")
	c.ana.Do("/challenge report").Says("attempt 2, the one that counts")
}

func TestAnOldApplyLeavesANewerGradeStanding(t *testing.T) {
	c := newClass(t)
	c.complete(c.ana)
	c.complete(c.ben)
	c.model.SetScore(70)
	c.admin("regrade week1")
	older := c.teacher.Button("Apply")
	c.model.SetScore(90)
	c.admin("regrade week1 @ana")
	c.teacher.Press("Apply")

	c.teacher.Act(chat.Press{Button: older}).Says("Applied 1 new grade", "graded again after this comparison: ana")
	c.expect("week1", "ana", "score=90")
	c.expect("week1", "ben", "score=70")
}

func TestConfirmingAScoreChangesNothing(t *testing.T) {
	c := newClass(t)
	c.complete(c.ana)
	c.admin("override week1 @ana 52 passed=yes Only just.")
	c.admin("override week1 @ana 52 It stands.").Says("52, passed")
	c.admin("override week1 @ana 53 One more.").Says("53, not passed")
}

func TestAReasonOrAnAppealNeedsWords(t *testing.T) {
	c := newClass(t)
	c.complete(c.ana)
	for _, nothing := range []string{`""`, "“ ”", "''", "-", "..."} {
		c.admin("override week1 @ana 10 " + nothing).Says("The reason is missing")
		c.ana.Do("/challenge appeal week1 " + nothing).Says("The text is missing")
	}
	c.expect("week1", "ana", "score=80")
}

func TestARegradeByOtherCriteriaIsPointedOut(t *testing.T) {
	c := newClass(t)
	c.complete(c.ana)
	c.teacher.Do("/challenge-admin apply", bottest.File{Name: "c.yaml", Data: strings.Replace(ethics, criteria, "Reward candour.", 1)})
	c.admin("export course").Lacks("still names")
	c.admin("regrade week1 version=2")
	c.teacher.Press("Apply").Says("still names version 1")
	c.admin("export course").Says("still names version 1", "set week1 template=night-bus@2")
	c.admin("set week1 template=night-bus@2")
	c.admin("export course").Lacks("still names")
}

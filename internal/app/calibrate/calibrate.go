// Package calibrate measures a judge against a teacher: it grades again the
// transcripts that have a teacher's score, and reports how far they agree.
//
// A grading that fails is counted as not judged and enters no figure.
package calibrate

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/agon-chat/agon/internal/app/transcripts"
	"github.com/agon-chat/agon/session"
)

// Options say how to run.
type Options struct {
	Repeats  int // gradings of each transcript
	Calls    int // the most at once
	Progress func(done, total int)
}

// A Result is all that a run found.
type Result struct {
	Cases    []Case
	Repeats  int
	Unscored int            // sessions left out, having no teacher's score or no student turn
	Examples int            // sessions left out, being marked examples that the judge is shown
	Failures map[string]int // how many gradings each reason cost
	Usage    session.Usage
}

// A Case is one transcript, with the teacher's score and the judge's grades.
type Case struct {
	Session transcripts.Session
	Teacher transcripts.Override
	Grades  []session.Grade // one for each repeat that was judged

	wordsError float64 // how far the baseline is from the teacher's score
}

// Run grades the scored sessions. If ctx ends, or the judge fails in a way
// that will not pass, what remains is not judged and what was done is kept.
func Run(ctx context.Context, judge session.Model, file transcripts.File, o Options) (Result, error) {
	r := Result{Repeats: o.Repeats, Failures: map[string]int{}}
	for _, s := range file.Sessions {
		switch teacher, scored := s.Override(); {
		case !scored || teacher.Excused || studentWords(s.Transcript) == "":
			r.Unscored++
		case isExample(s, file.Exercise(s).Materials):
			r.Examples++
		default:
			r.Cases = append(r.Cases, Case{Session: s, Teacher: teacher})
		}
	}
	if len(r.Cases) == 0 && r.Examples > 0 {
		return r, errors.New("Every scored session is a marked example, whose score the judge is shown. Score some others.")
	}
	if len(r.Cases) == 0 {
		return r, errors.New("No session has both a student's turn and a teacher's score. " +
			`Score some with /challenge-admin override and export again, or add "overrides": [{"score": 70, "passed": true}] to them.`)
	}

	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var (
		group errgroup.Group
		mu    sync.Mutex
		done  int
	)
	group.SetLimit(o.Calls)
	total := len(r.Cases) * o.Repeats
	o.Progress(0, total)
	// Every transcript is graded once before any is graded twice.
	for i := range total {
		c := &r.Cases[i%len(r.Cases)]
		group.Go(func() error {
			grade, usage, err := assess(ctx, judge, file.Exercise(c.Session), c.Session.Transcript)
			if lasting(err) {
				stop(err)
			}
			mu.Lock()
			defer mu.Unlock()
			r.add(c, grade, usage, err)
			done++
			o.Progress(done, total)
			return nil
		})
	}
	err := group.Wait()
	return r, err
}

func studentWords(transcript []session.Line) string {
	var words strings.Builder
	for _, line := range transcript {
		if line.Speaker == session.Student && !line.Uncounted {
			words.WriteString(line.Text)
		}
	}
	return words.String()
}

// isExample goes by the student's words, since an example has no name.
func isExample(s transcripts.Session, m session.Materials) bool {
	words := studentWords(s.Transcript)
	return slices.ContainsFunc(m.Examples, func(x session.Example) bool { return studentWords(x.Transcript) == words })
}

func assess(ctx context.Context, judge session.Model, e session.Exercise, transcript []session.Line) (grade session.Grade, usage session.Usage, err error) {
	if ctx.Err() == nil {
		grade, usage, err = e.Assess(ctx, patient{judge}, transcript)
		if err == nil || ctx.Err() == nil {
			return grade, usage, err
		}
	}
	return grade, usage, context.Cause(ctx)
}

func lasting(err error) bool {
	failed, ok := errors.AsType[*session.ModelError](err)
	return ok && (failed.Failure == session.FailSetup || failed.Failure == session.FailQuota)
}

func (r *Result) add(c *Case, grade session.Grade, usage session.Usage, err error) {
	r.Usage.Input += usage.Input
	r.Usage.Cached += usage.Cached
	r.Usage.Output += usage.Output
	if err != nil {
		r.Failures[err.Error()]++
		return
	}
	c.Grades = append(c.Grades, grade)
}

// patient waits out a rate limit, which in the bot is the job queue's work.
type patient struct{ session.Model }

const patientTries = 5

func (p patient) Complete(ctx context.Context, req session.Request) (session.Response, error) {
	for try := 1; ; try++ {
		resp, err := p.Model.Complete(ctx, req)
		failed, ok := errors.AsType[*session.ModelError](err)
		if !ok || failed.Failure != session.FailUnavailable || failed.RetryAfter == 0 || try == patientTries {
			return resp, err
		}
		select {
		case <-time.After(failed.RetryAfter):
		case <-ctx.Done():
			return resp, ctx.Err()
		}
	}
}

package e2e

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
	"github.com/agon-chat/agon/bot/chat"
)

// The fakes fail any act that is not acknowledged within three seconds.
func TestEveryoneIsAnsweredWhileTheModelHangs(t *testing.T) {
	on(t, all, func(_ *testing.T, s *site) {
		ana := s.studying().hurrying()
		s.line.hangNext.Store(true)
		turn := ana.say(firstTurn)
		s.must(s.line.hanging.Wait(s.context()))

		ana.do("status").says("The night bus")
		ben := s.person("ben").hurrying()
		ben.do("list").offers("The night bus")
		ben.press("The night bus").says(scenario)
		ben.do("submit 1")
		ben.fill(fields{"program": wallFollower}).says("4 of 4")
		ben.begin("week1").say(firstTurn).says(answerTo(1))
		turn.lacks(answerTo(1))

		s.stop()
		s.start()
		s.settle()
		turn.saysOnce(answerTo(1))
	})
}

func TestARepeatedEventTakesEffectOnce(t *testing.T) {
	on(t, services, func(t *testing.T, s *site) {
		s.createCourse()
		ana := s.person("ana")
		twice := func() person {
			s.service.Inject(fakechat.Redeliver)
			return ana
		}
		twice().do("list")
		twice().press("The night bus")
		twice().do("start week1")
		twice().say(weakTurn)
		ana.do("submit 1")
		twice().fill(fields{"program": wallFollower})
		ana.say(firstTurn)

		s.ever().to(ana).saysOnce("Ethics 101").saysOnce(opening).saysOnce(answerTo(1)).saysOnce("4 of 4").lacks(answerTo(3), "before")
		if got, want := s.lastRead(), weakTurn+"\n"+firstTurn; got != want {
			t.Errorf("the model read %q, want %q", got, want)
		}
	})
}

func TestABrokenSocketLosesNoTurn(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]fakechat.Fault{"cut": fakechat.CutSocket, "half-open": fakechat.HalfOpen, "refresh": fakechat.Refresh} {
		for _, p := range services {
			t.Run(name+"/"+p.name, func(t *testing.T) {
				t.Parallel()
				s := newWorld(t, setup{silence: 2 * time.Second}, p).sites[0]
				ana := s.studying()
				s.service.Inject(fault)
				ana.say(firstTurn).saysOnce(answerTo(1))
				s.awaitReady()
				ana.say(secondTurn).saysOnce(answerTo(2))
				s.expect("week1", ana, fields{"status": "Completed", "turns": "2"})
			})
		}
	}
}

// A slow machine can only lengthen the waits, so this cannot flake.
func TestReconnectionsAreSpacedOut(t *testing.T) {
	on(t, services, func(t *testing.T, s *site) {
		const tries = 6
		began := time.Now()
		s.goOffline()
		s.must(s.log.changes.await(s.context(), func() bool { return len(s.log.with(" again")) > tries }))
		if took := time.Since(began); took < tries*backoff {
			t.Errorf("%d more tries took only %s", tries, took)
		}
		s.comeOnline()
		s.person("ana").do("help").says("submit")
	})
}

func TestAFailedPostArrivesOnce(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]fakechat.Fault{"429": fakechat.RateLimit, "5xx before": fakechat.FailBefore, "5xx after": fakechat.FailAfter} {
		t.Run(name, func(t *testing.T) {
			on(t, services, func(t *testing.T, s *site) {
				ana := s.studying()
				s.service.Inject(fault)
				turn := ana.say(weakTurn)
				if len(s.log.with("will be tried again")) != 1 {
					t.Fatal("the post did not fail")
				}
				if fault != fakechat.FailAfter {
					turn.isSilent() // it waits before it tries again
				}
				s.pass(time.Minute)
				turn.saysOnce(answerTo(1))
				ana.say(firstTurn).saysOnce(answerTo(2))

				ana.say(secondTurn)
				s.service.Inject(fault)
				report := ana.say("report")
				s.pass(time.Minute)
				report.saysOnce("harder case").file(".md")
				if n := len(slices.DeleteFunc(report.posts(), func(p fakechat.Post) bool { return p.Files == nil })); n != 1 {
					t.Errorf("the transcript came %d times", n)
				}
			})
		})
	}
}

// A new process remembers no attempt, and Discord has forgotten the nonce.
func TestAPostOfUnknownFateIsLookedForAfterARestart(t *testing.T) {
	on(t, services, func(t *testing.T, s *site) {
		ana := s.studying()
		s.service.Inject(fakechat.FailAfter)
		turn := ana.say(weakTurn).says(answerTo(1))
		s.stop()
		s.jump(10 * time.Minute)
		s.start()
		s.pass(time.Minute)
		turn.saysOnce(answerTo(1))
		ana.say(firstTurn).saysOnce(answerTo(2))
	})
}

func TestAConversationIsOpenedOnceThoughItsFirstPostFails(t *testing.T) {
	on(t, services, func(_ *testing.T, s *site) {
		s.createCourse()
		ana := s.person("ana")
		s.service.Inject(fakechat.FailAfter)
		start := ana.do("start week1")
		s.pass(time.Minute)
		start.saysOnce(opening).saysOnce(scenario)
		ana.say(firstTurn).saysOnce(answerTo(1))
	})
}

func TestAnAnswerWhoseTokenHasExpiredComesByDM(t *testing.T) {
	on(t, services, func(t *testing.T, s *site) {
		s.createCourse()
		s.service.Inject(fakechat.ExpireTokens)
		answer, _ := s.person("ana").do("submit 1", rest("program", idler)).saysOnce("0 of 4").post("0 of 4")
		if answer.In != fakechat.Private {
			t.Errorf("the answer came in #%s", answer.In)
		}
	})
}

// An absence is a way for the bot to miss what is written meanwhile.
var absences = map[string]func(s *site, meanwhile func()){
	"offline": func(s *site, meanwhile func()) {
		s.goOffline()
		meanwhile()
		s.comeOnline()
	},
	"stopped": func(s *site, meanwhile func()) {
		s.stop()
		s.service.Inject(fakechat.GoOffline) // so that Slack does not send it again
		meanwhile()
		s.service.Inject(fakechat.ComeOnline)
		s.start()
		s.settle()
	},
}

func TestWhatIsWrittenDuringAnAbsenceIsReadInOrder(t *testing.T) {
	t.Parallel()
	for name, absence := range absences {
		t.Run(name, func(t *testing.T) {
			on(t, services, func(t *testing.T, s *site) {
				ana := s.studying()
				said := []string{weakTurn, "First, I dunno who rides it.", "Second, I dunno what it costs.", "Third, I dunno who decides."}
				ana.say(said[0])
				absence(s, func() {
					for _, text := range said[1:] {
						ana.sayUnheard(text)
					}
				})
				s.ever().to(ana).says(answerTo(2))
				ana.say(firstTurn)
				got := slices.DeleteFunc(strings.Split(s.lastRead(), "\n"), func(line string) bool { return line == "" })
				if want := append(said, firstTurn); !slices.Equal(got, want) {
					t.Errorf("the model read %q, want %q", got, want)
				}
			})
		})
	}
}

func TestATurnSentInTimeCountsThoughItIsFetchedLate(t *testing.T) {
	t.Parallel()
	for name, absence := range absences {
		t.Run(name, func(t *testing.T) {
			on(t, services, func(_ *testing.T, s *site) {
				ana, ben := s.studying(), s.person("ben")
				ana.say(firstTurn)
				ben.begin("week1").say(firstTurn)
				s.pass(3*time.Hour - time.Minute)
				absence(s, func() {
					s.jump(59 * time.Second)
					ana.sayUnheard(secondTurn)
					s.jump(2 * time.Second)
					ben.sayUnheard(secondTurn)
					s.jump(time.Hour)
				})
				s.expect("week1", ana, fields{"status": "Completed", "turns": "2"})
				s.expect("week1", ben, fields{"status": "Completed (partial)", "turns": "1"})
			})
		})
	}
}

func TestAnEntrySentInTimeCountsThoughItIsFetchedLate(t *testing.T) {
	on(t, services, func(_ *testing.T, s *site) {
		s.teacher().do("admin contest cup challenges=1 worlds=public", key("closes", "2027-01-11 09:59"))
		ana := s.person("ana")
		ana.do("list")
		ana.say("submit cup/1 " + idler).says("0 of 4")
		absences["offline"](s, func() {
			s.jump(59 * time.Minute)
			ana.sayUnheard("submit cup/1 " + wallFollower)
			s.jump(time.Hour)
		})
		s.expect("cup/1", ana, fields{"cases_passed": "4"})
	})
}

func TestARevokedTokenStopsOnePlatformAndNotTheOther(t *testing.T) {
	t.Parallel()
	for i, p := range services {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, setup{}, services...)
			revoked, other := w.sites[i], w.sites[1-i]
			revoked.studying()
			ana := other.studying()

			const stopped = "a platform has stopped"
			w.log.expect(stopped)
			revoked.service.Inject(fakechat.RevokeToken)
			w.must(w.log.changes.await(w.context(), func() bool { return len(w.log.with(stopped)) > 0 }))
			ana.say(firstTurn).says(answerTo(1))
			w.pass(4 * time.Hour)
			other.expect("week1", ana, fields{"status": "Completed (partial)"})

			errors := w.log.with("level=ERROR")
			if len(errors) != 1 || !strings.Contains(errors[0], "platform="+p.name) || !strings.Contains(errors[0], strings.ToUpper(p.name)+"_") {
				t.Errorf("want one error that names the platform and its setting, got %q", errors)
			}
			if !revoked.tap.is(chat.Disconnected) {
				t.Error("the bot was not told")
			}
		})
	}
}

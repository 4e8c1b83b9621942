package season

import (
	"bytes"
	"encoding/json"
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/internal/digest"
	check "github.com/agon-chat/agon/engine/internal/enginetest"
)

var salt = Salt(bytes.Repeat([]byte{0xab}, 32))

func seasons(shared int) (open, revealed Manifest) {
	open = check.Must(New(3, salt, []challenge.ID{1001, 7}, 2, shared))
	return open, check.Must(open.Reveal(salt))
}

func submission(reference string) challenge.Submission {
	return challenge.Submission{Challenge: 7, Program: check.Must(challenge.Reference(reference))}
}

func entry(m Manifest, entrant string, n int, reference string) []byte {
	s := submission(reference)
	score := check.Must(check.Must(m.Cases(salt, s.Challenge, entrant, n)).Score(s.Program))
	return check.Must(json.Marshal(Entry{m.ID, entrant, n, s, score.CasesPassed, score.TotalWork}))
}

// These were worked out apart, with Python's json and hashlib.
func TestCommitmentsAndRoots(t *testing.T) {
	check.Equal(t, salt.commitment("season-0003"), "sha256:6e13082968f0e78325cfeb595e50de027767a8e2dd60064b51eac00e0bb3fcad")
	check.Equal(t, salt.root("", 1001, 0), 8894781282966732437)
	check.Equal(t, salt.root("Zoë \"<\\>\"\u2028\n\x01\x7f", 7, 12), 16441005570442769205)
}

func TestRecordsNeverChange(t *testing.T) {
	open, _ := seasons(0)
	_, revealed := seasons(64)
	result := check.Must(open.Result(salt, "ana", 1, submission("resilient")))
	record := entry(revealed, "ben", 2, "idle")
	check.Golden(t, "records.golden", fmt.Sprintf("%s\n%s\n%s\n%s\n%s\n%s\n",
		check.Must(json.Marshal(open)), digest.Of(result), check.Must(json.Marshal(check.Must(open.Verify(result)))),
		check.Must(json.Marshal(revealed)), record, check.Must(json.Marshal(check.Must(revealed.Verify(record))))))
}

func TestWhoMeetsWhichWorlds(t *testing.T) {
	for shared, want := range map[int]int{0: 3, 8: 1} {
		m, _ := seasons(shared)
		distinct := map[challenge.Score]bool{}
		for _, e := range []Entry{{Entrant: "ana", Entry: 1}, {Entrant: "ana", Entry: 2}, {Entrant: "ben", Entry: 1}} {
			distinct[check.Must(check.Must(m.Cases(salt, 7, e.Entrant, e.Entry)).Score(challenge.Par()))] = true
		}
		check.Equal(t, len(distinct), want)
	}
}

func TestAnotherSaltIsRefused(t *testing.T) {
	m, _ := seasons(0)
	_, err := m.Cases(NewSalt(), 7, "ana", 1)
	check.Refused(t, err, "not the salt")
	_, err = m.Reveal(NewSalt())
	check.Refused(t, err, "not the salt")
}

func TestTamperedResults(t *testing.T) {
	open, revealed := seasons(0)
	s := submission("compact")
	s.Agent = &challenge.Agent{Name: "a model"}
	result := check.Must(open.Result(salt, "ana", 1, s))
	withheld := check.Must(open.Verify(result))
	check.Equal(t, withheld.Revealed, false)
	check.Equal(t, check.Must(revealed.Verify(result)), Verified{withheld.Verified, "season-0003", 1, true})

	for _, c := range []struct{ old, replacement, want string }{
		{`season-0003`, `season-0004`, `at season: the file has "season-0004"`},
		{open.Commitment, digest.Of(nil), "at commitment:"},
		{`"entry":1`, `"entry":0`, "at entry: entries are numbered from 1"},
		{`"name":"ana"`, `"name":"ben"`, `at result.agent.name: the agent must be named as the entrant, "ana"`},
		{`"total_work":`, `"total_work":1`, "at result.total_work:"},
		{`"work_after":`, `"work_after":1`, "at result.receipts[0].result.frames[1].activations[0].work_after:"},
		{`0007","index":7`, `0008","index":8`, "challenge-0008 is not part of season-0003"},
	} {
		for _, m := range []Manifest{open, revealed} {
			_, err := m.Verify(check.Edit(t, result, c.old, c.replacement))
			check.Refused(t, err, c.want)
		}
	}

	// Only the salt shows that the worlds are another entry's.
	moved := check.Edit(t, result, `"entry":1`, `"entry":2`)
	check.Equal(t, check.Must(open.Verify(moved)).Entry, 2)
	_, err := revealed.Verify(moved)
	check.Refused(t, err, "at result.receipts[0].experiment_hash:")

	larger, _ := seasons(5)
	_, err = larger.Verify(result)
	check.Refused(t, err, "this result has 4 cases, and an entry of season-0003 has 5")
}

func TestTamperedEntries(t *testing.T) {
	open, revealed := seasons(0)
	record := entry(open, "ana", 1, "resilient")
	_, err := open.Verify(record)
	check.Refused(t, err, "needs the manifest with the salt")
	for _, c := range []struct{ old, replacement, want string }{
		{`"cases_passed":4`, `"cases_passed":3`, "at cases_passed: the file has 3, but it should be 4"},
		{`"total_work":`, `"total_work":1`, "at total_work:"},
		{`"ana"`, `"ben"`, "at total_work:"},
		{`"ana"`, `""`, "an entrant must have a name"},
		{`challenge-0007`, `challenge-0008`, "at submission: challenge-0008 is not part of season-0003"},
		{`"drop"`, `"route","valve":1,"bit":{"kind":"memory","slot":0}`, "at submission.programs.1.rules[0].action: Rule 1 uses route"},
	} {
		_, err := revealed.Verify(check.Edit(t, record, c.old, c.replacement))
		check.Refused(t, err, c.want)
	}
}

func TestMistakesInAManifest(t *testing.T) {
	_, m := seasons(64)
	text := check.Must(json.Marshal(m))
	check.Equal(t, check.Must(ParseManifest(check.Edit(t, text, "abab", "ABAB"))), m)
	for _, c := range []struct{ old, replacement, want string }{
		{`"abab`, `"cdab`, "at salt: this is not the salt"},
		{`"abab`, `"ab`, "at salt: a salt is 64 hex digits"},
		{`season-0003`, `season-3`, "at id:"},
		{`"version":1`, `"version":2`, "at version:"},
		{`sha256:`, `sha1:`, "at commitment:"},
		{`[7,1001]`, `[7,7]`, "at challenges[1]: challenges are listed once each"},
		{`[7,1001]`, `[7,1000]`, "at challenges[1]: there is no challenge 1000"},
		{`[7,1001]`, `[]`, "at challenges:"},
		{`"max_entries":2`, `"max_entries":257`, "at max_entries:"},
		{`"revealed"`, `"closed"`, "at status: a manifest has a salt when"},
		{`"revealed"`, `"reveled"`, `Did you mean "revealed"?`},
		{`:64}`, `:0}`, "at shared_cases:"},
		{`:64}`, `:257}`, "at shared_cases:"},
	} {
		_, err := ParseManifest(check.Edit(t, text, c.old, c.replacement))
		check.Refused(t, err, c.want)
	}
}

func TestBoard(t *testing.T) {
	_, m := seasons(0)
	first := entry(m, "ana", 1, "resilient")
	dir := fstest.MapFS{
		"manifest.json":  {Data: check.Must(json.Marshal(m))},
		"entries/1.json": {Data: first},
		"entries/2.json": {Data: check.Must(m.Result(salt, "ben", 1, submission("idle")))},
		"entries/3.json": {Data: entry(m, "ana", 2, "idle")},
	}
	// Sending one program again, in the hope of cheaper worlds, gains nothing.
	for n := 3; n < 20; n++ {
		dir[fmt.Sprintf("again/%d.json", n)] = &fstest.MapFile{Data: entry(m, "ana", n, "resilient")}
	}
	rows := check.Must(m.ReadBoard(t.Context(), dir, nil)).Challenges[0].Rows
	check.Equal(t, []string{rows[0].Entrant, rows[len(rows)-1].Entrant}, []string{"ana", "ben"})
	check.Equal(t, rows[0].Score, check.Must(m.Verify(first)).Score)

	for n, want := range map[int]string{2: "both are entry 2 of \"ana\"", 20: "more entries for challenge-0007 than the 2"} {
		dir["late.json"] = &fstest.MapFile{Data: entry(m, "ana", n, "compact")}
		_, err := m.ReadBoard(t.Context(), dir, nil)
		check.Refused(t, err, want)
	}
}

func FuzzVerify(f *testing.F) {
	_, m := seasons(2)
	f.Add(check.Must(json.Marshal(m)), entry(m, "ana", 1, "idle"))
	f.Fuzz(func(t *testing.T, manifest, record []byte) {
		m, err := ParseManifest(manifest)
		if err != nil {
			return
		}
		check.Equal(t, check.Must(ParseManifest(check.Must(json.Marshal(m)))), m)
		if v, err := m.Verify(record); err == nil {
			check.Equal(t, v.Score.CasesTotal, m.caseCount())
		}
	})
}

func TestASeasonOfTwoCells(t *testing.T) {
	open, _ := seasons(8)
	open.Challenges = []challenge.ID{2002}
	revealed := check.Must(open.Reveal(salt))
	s := challenge.NewSubmission(2002, challenge.ID(2002).Par(), nil)
	want := check.Must(check.Must(open.Cases(salt, 2002, "ana", 1)).ScorePrograms(s.Programs()))

	result := check.Must(open.Result(salt, "ana", 1, s))
	check.Equal(t, check.Must(open.Verify(result)).Score, want)
	check.Equal(t, check.Must(revealed.Verify(result)).Score, want)
	record := check.Must(json.Marshal(Entry{open.ID, "ana", 1, s, want.CasesPassed, want.TotalWork}))
	check.Equal(t, check.Must(revealed.Verify(record)).Score, want)
	_, err := revealed.Verify(check.Edit(t, record, `"value":101`, `"value":1`))
	check.Refused(t, err, "but it should be")
}

package contest

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/agon-chat/agon/bot/internal/core/contest/standings"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/season"
	"github.com/agon-chat/agon/internal/base/cell"
)

// The causes for which files are refused.
const (
	ErrNotFinal        refusal.Cause = "the standings are not final"
	ErrNoSeason        refusal.Cause = "public worlds have no season"
	ErrPrivatePrograms refusal.Cause = "the programs are private"
	ErrNoEntrants      refusal.Cause = "nobody entered"
)

// Result returns the result file of one of the caller's entries. It shows the
// worlds, so secret ones have it only once the contest has ended.
func Result(by course.Participant, id course.ActivityID, number int) ([]byte, error) {
	k, err := find(by, Target{Contest: id})
	if err != nil {
		return nil, err
	}
	if k.Secret() && !k.Ended {
		return nil, refusal.Conflict("Result files would show the secret worlds, so they come with the final standings.").
			Because(ErrNotFinal)
	}
	sent := k.entriesOf(k.holder(by.ID))
	if number < 1 || number > len(sent) {
		return nil, refusal.NotFound("You have no entry %d in *%s*.", number, k.Title)
	}
	w, err := k.worlds()
	if err != nil {
		return nil, err
	}
	return k.result(w, sent[number-1])
}

// mostReceipts keeps a result within what a chat takes as a file.
const mostReceipts = 8

// result derives an entry's result again, or its entry record where the
// receipts would be too many. It shows the worlds.
func (k *contest) result(w worlds, e standings.Entry) ([]byte, error) {
	switch {
	case k.Secret() && k.Cases > mostReceipts:
		return k.entryRecord(w, e)
	case k.Secret():
		return w.manifest.Result(w.salt, e.Entrant, e.Number, k.submission(e))
	}
	cases, err := w.cases(e.Challenge, e.Entrant, e.Number)
	if err != nil {
		return nil, err
	}
	result, _, err := cases.Evaluate(k.submission(e))
	return result, err
}

func (k *contest) entryRecord(w worlds, e standings.Entry) ([]byte, error) {
	return season.Entry{
		Season: w.manifest.ID, Entrant: e.Entrant, Entry: e.Number, Submission: k.submission(e),
		CasesPassed: e.Score.CasesPassed, TotalWork: e.Score.TotalWork,
	}.MarshalJSON()
}

// seasonZip returns the manifest of a secret contest that has ended, with a
// record of each best entry on a board.
func (k *contest) seasonZip(board challenge.ID) ([]byte, error) {
	w, err := k.worlds()
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	add := func(name string, data []byte) error {
		member, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: k.s.Now})
		if err == nil {
			_, err = member.Write(data)
		}
		return err
	}
	manifest, err := w.manifest.MarshalJSON()
	if err != nil {
		return nil, err
	}
	if err := add(ManifestFile, manifest); err != nil {
		return nil, err
	}
	for _, id := range k.ChallengesOn(board) {
		for r := range k.index().Rows(id) {
			entry, err := k.entryRecord(w, k.entryOf(id, r))
			if err != nil {
				return nil, err
			}
			if err := add(fmt.Sprintf("entries/%s-%d.json", r.Entrant, id), entry); err != nil {
				return nil, err
			}
		}
	}
	err = archive.Close()
	return file.Bytes(), err
}

// entryOf returns the entry behind a row of a challenge's board.
func (k *contest) entryOf(id challenge.ID, r standings.Row) standings.Entry {
	e, _ := entries.Get(k.s.Tx, k.entriesKey(r.User, id).Str(r.Score.SubmissionHash))
	return e
}

// A BestProgram is the program behind a row of a challenge's final standings.
type BestProgram struct {
	Row
	Challenge challenge.ID
	Entrant   string // names the person in the season's files
	Program   challenge.Programs
	Prompt    string // from which the model wrote it, if it did
}

// Published are the programs of a contest that has ended.
type Published struct {
	Programs []BestProgram // by challenge, then by rank
	Season   []byte        // as from ExportSeason; nil if the worlds were public
}

// Programs returns everyone's best programs, if the contest has published them.
func Programs(by course.Participant, id course.ActivityID) (p Published, err error) {
	k, err := find(by, Target{Contest: id})
	if err != nil {
		return p, err
	}
	if !k.info().ProgramsOut() {
		return p, refusal.Conflict("The programs of *%s* are private.", k.Title).Because(ErrPrivatePrograms)
	}
	for _, id := range k.Challenges {
		for _, r := range k.index().Page(id, 0, k.index().Size(id)) {
			best := k.withProgram(k.entryOf(id, r))
			p.Programs = append(p.Programs, BestProgram{k.row(r), id, r.Entrant, best.Program, best.Prompt})
		}
	}
	if len(p.Programs) == 0 {
		return p, refusal.NotFound("Nobody entered *%s*.", k.Title).Because(ErrNoEntrants)
	}
	if k.Secret() {
		p.Season, err = k.seasonZip(All)
	}
	return p, err
}

// ExportSeason returns a zip file with the manifest of a secret contest that has ended, and each entrant's best entries.
func ExportSeason(by course.Teacher, t Target) ([]byte, error) {
	k, err := findForStaff(by.Staff(), t)
	switch {
	case err != nil:
		return nil, err
	case !k.Secret():
		return nil, refusal.Invalid("*%s* has public worlds, so it has no season to export.", k.Title).Because(ErrNoSeason)
	case !k.Ended:
		return nil, refusal.Conflict(
			"That file holds the salt, so nobody can have it until the standings of *%s* are final.", k.Title,
		).Because(ErrNotFinal)
	}
	return k.seasonZip(t.Challenge)
}

var (
	overallColumns   = []string{"rank", "entrant", "cleared", "cases_passed", "beat_par", "attempted", "total_work"}
	challengeColumns = []string{
		"rank", "entrant", "passed", "cases_passed", "cases_total", "total_work",
		"program_bytes", "submission_hash", "agent", "tokens",
	}
)

// ExportTable returns a board as CSV, with the entries that a freeze hides, and how many entrants it has.
func ExportTable(by course.Teacher, t Target) (csv []byte, entrants int, err error) {
	k, err := findForStaff(by.Staff(), t)
	if err != nil {
		return nil, 0, err
	}
	sentBy := k.entriesByUser()
	var sheets []standings.Sheet
	for holder, sent := range sentBy {
		if who, _ := k.entrant(holder); !who.Unranked {
			sheets = append(sheets, standings.Sheet{}.With(sent...))
		}
	}
	n := strconv.Itoa
	var rows [][]string
	for _, r := range k.overall().Rank(t.Challenge, sheets) {
		rank := ""
		if r.Rank > 0 {
			rank = n(r.Rank)
		}
		row := []string{rank, r.Entrant}
		if score := r.Score; t.Challenge == All {
			beatPar := len(challengesWith(sentBy[r.User], beatsPar))
			row = append(row, n(r.Cleared), n(score.CasesPassed), n(beatPar), n(r.Attempted), n(score.TotalWork))
		} else {
			row = append(row, strconv.FormatBool(score.Passed()), n(score.CasesPassed), n(score.CasesTotal),
				n(score.TotalWork), n(score.ProgramBytes), score.SubmissionHash,
				cmp.Or(r.Agent, &challenge.Agent{}).Name, tokensCell(r.Agent))
		}
		if k.Allowance > 0 {
			row = append(row, n(r.Tokens))
		}
		rows = append(rows, k.rowsOfPeople(r.User, row)...)
		entrants++
	}
	columns := challengeColumns
	if t.Challenge == All {
		columns = overallColumns
	}
	columns = slices.Concat(course.PersonColumns(), columns)
	if k.Allowance > 0 {
		columns = append(columns, "measured_tokens")
	}
	if k.HasTeams() {
		columns = append(columns, "team")
	}
	return cell.CSV(columns, rows), entrants, nil
}

// rowsOfPeople repeats a holder's cells for each of its people. A team with nobody left in it has a row with no person.
func (k *contest) rowsOfPeople(holder course.MemberID, cells []string) (rows [][]string) {
	if t, _ := k.team(holder); k.HasTeams() {
		cells = append(cells, t.Name)
	}
	for _, user := range k.people(holder) {
		rows = append(rows, append(k.s.Person(user).Cells(), cells...))
	}
	if rows == nil {
		return [][]string{append(course.Person{}.Cells(), cells...)}
	}
	return rows
}

func tokensCell(a *challenge.Agent) string {
	if a == nil || a.Tokens == nil {
		return ""
	}
	return strconv.FormatUint(*a.Tokens, 10)
}

package challenge

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/engine/internal/digest"
	"github.com/agon-chat/agon/engine/internal/jsondoc"
)

// Verified is the entrant and score of a result that has been checked.
type Verified struct {
	Challenge ID
	Entrant   string // the agent's name, else "anon-" and the start of the hash
	Agent     *Agent // as reported; nil for none
	Score     Score
}

// MarshalJSON returns the report of a verified result.
func (v Verified) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Schema         string `json:"schema"`
		Verified       bool   `json:"verified"`
		Challenge      string `json:"challenge"`
		Passed         bool   `json:"passed"`
		CasesPassed    int    `json:"cases_passed"`
		TotalWork      int    `json:"total_work"`
		SubmissionHash string `json:"submission_hash"`
	}{
		"platonik-challenge-verify-v1", true, v.Challenge.String(),
		v.Score.Passed(), v.Score.CasesPassed, v.Score.TotalWork, v.Score.SubmissionHash,
	})
}

// Verify takes the program from a result, runs it again on the published eval
// cases and compares all but the agent. White space and the order of fields do
// not count. An error names the first thing that differs.
func Verify(result []byte) (Verified, error) { return VerifyOn(result, Eval) }

// VerifyOn is Verify on other cases: those that it gets for the challenge which
// the result names.
func VerifyOn(result []byte, cases func(ID) (*Cases, error)) (Verified, error) {
	return verify(result, func(v jsondoc.Value, id ID, receipts []jsondoc.Value) (Programs, []habitat.Run) {
		c, err := cases(id)
		v.Field("challenge").Check(err)
		if !v.OK() {
			return nil, nil
		}
		if len(receipts) != c.Len() {
			v.Field("receipts").Failf("the list has %d receipts, but it should have %d", len(receipts), c.Len())
		}
		return c.rerun(receipts)
	})
}

// Replay checks a result whose cases cannot be derived. It shows that each
// receipt is true, that all ran one program and that the figures add up, but
// not that these were the right worlds.
func Replay(result []byte) (Verified, error) {
	return verify(result, func(_ jsondoc.Value, id ID, receipts []jsondoc.Value) (Programs, []habitat.Run) {
		programs, _ := readCells(receipts[0], id)
		var runs []habitat.Run
		for _, receipt := range receipts {
			runs = append(runs, jsondoc.Parse(receipt, habitat.Verify))
			others, places := readCells(receipt, id)
			for i, other := range others {
				if !reflect.DeepEqual(other, programs[i]) {
					places[i].Failf("this is not the program that the first receipt ran")
				}
			}
		}
		return programs, runs
	})
}

// A receiptCheck checks a result's receipts, of which there is at least one, and returns the programs
// that they ran and each run's totals.
type receiptCheck func(result jsondoc.Value, id ID, receipts []jsondoc.Value) (Programs, []habitat.Run)

func verify(result []byte, check receiptCheck) (Verified, error) {
	limit := jsondoc.Limit{What: "a result file", Bytes: habitat.MaxRecordFile}
	return jsondoc.Read(result, limit, func(v jsondoc.Value) Verified {
		v.Schema(resultSchema)
		f := v.Object("schema", "challenge", "index", "generator", "passed", "cases_passed", "cases_total",
			"total_work", "program_bytes", "submission_hash", "cases", "receipts", "agent?")
		id := readID(f["challenge"])
		agent := readAgent(f["agent"])
		receipts := f["receipts"].Items(MaxCases)
		f["index"].Exactly(int(id))
		f["generator"].Exactly(generator)
		if len(receipts) == 0 {
			f["receipts"].Failf("a result has a receipt for each case, and this has none")
		}
		if !v.OK() {
			return Verified{}
		}
		programs, runs := check(v, id, receipts)
		head := newResultHead(id, programs, runs)
		want, err := jsondoc.Marshal(head)
		v.Check(err)
		v.Match(want, "receipts", "agent?")

		entrant := "anon-" + head.SubmissionHash[len(digest.Prefix):][:8]
		if agent != nil && agent.Name != "" {
			entrant = agent.Name
		}
		return Verified{id, entrant, agent, head.Score}
	})
}

// scratch holds room for one receipt, which is all that verifying needs at once.
var scratch = sync.Pool{New: func() any { return new([]byte) }}

func (c *Cases) rerun(receipts []jsondoc.Value) (Programs, []habitat.Run) {
	programs, places := readCells(receipts[0], c.id)
	worlds, err := c.Graft(programs)
	place := places[0]
	if mistake, ok := errors.AsType[*jsondoc.Error](err); ok {
		for i := range places {
			if path, inCell := strings.CutPrefix(mistake.Path, cellKey(i)+"."); inCell {
				places[i].Check(jsondoc.Errorf(path, "%s", mistake.Message))
			}
		}
	}
	place.Check(err)
	want := scratch.Get().(*[]byte)
	defer scratch.Put(want)
	runs := make([]habitat.Run, len(worlds))
	for i := 0; i < len(worlds) && place.OK(); i++ {
		*want, runs[i] = worlds[i].AppendReceipt((*want)[:0])
		receipts[i].Match(*want)
	}
	return programs, runs
}

// readCells returns the programs of a receipt's editable cells, and the JSON value of each for
// reporting errors.
func readCells(receipt jsondoc.Value, id ID) (Programs, []jsondoc.Value) {
	list := receipt.Field("experiment").Field("cells")
	cells := list.Items(habitat.MaxCells)
	programs := make(Programs, id.family().cells)
	places := slices.Repeat([]jsondoc.Value{list}, len(programs))
	for n := range programs {
		i := slices.IndexFunc(cells, func(cell jsondoc.Value) bool { return cell.Field("id").Int() == n+1 })
		if i < 0 {
			list.Failf("there is no cell with the id %d", n+1)
			break
		}
		places[n] = cells[i].Field("program")
		programs[n] = jsondoc.Parse(places[n], habitat.ParseProgram)
	}
	return programs, places
}

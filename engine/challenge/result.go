package challenge

import (
	"fmt"
	"slices"

	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/engine/internal/jsondoc"
)

const resultSchema = "platonik-challenge-result-v1"

// resultHead is a result up to its receipts.
type resultHead struct {
	Schema    string `json:"schema"`
	Challenge string `json:"challenge"`
	Index     ID     `json:"index"`
	Generator int    `json:"generator"`
	Passed    bool   `json:"passed"`
	Score
	Cases []caseRecord `json:"cases"`
}

type caseRecord struct {
	ID             string         `json:"id"`
	ExperimentHash string         `json:"experiment_hash"`
	ReceiptHash    string         `json:"receipt_hash"`
	Passed         bool           `json:"passed"`
	Status         habitat.Status `json:"status"`
	Work           int            `json:"work"`
}

func newResultHead(id ID, ps Programs, runs []habitat.Run) resultHead {
	head := resultHead{Schema: resultSchema, Challenge: id.String(), Index: id, Generator: generator, Score: newScore(ps)}
	for i, run := range runs {
		head.add(run.Summary)
		head.Cases = append(head.Cases, caseRecord{
			fmt.Sprint("eval-", i+1), run.ExperimentHash, run.ResultHash, run.Outcome.Passed, run.Status, run.Costs.Total(),
		})
	}
	head.Passed = head.Score.Passed()
	return head
}

// Evaluate runs a submission on every case, and returns its result as
// canonical JSON. The receipts in it show the worlds, and take about 100 KB each.
func (c *Cases) Evaluate(s Submission) (result []byte, score Score, err error) {
	if s.Challenge != c.id {
		return nil, Score{}, fmt.Errorf("this submission is for %v, not %v", s.Challenge, c.id)
	}
	worlds, err := c.Graft(s.Programs())
	if err != nil {
		return nil, Score{}, err
	}
	const receiptCapacity = 128 << 10
	receipts := make([]byte, 0, len(worlds)*receiptCapacity)
	runs := make([]habitat.Run, len(worlds))
	for i, world := range worlds {
		if i > 0 {
			receipts = append(receipts, ',')
		}
		receipts, runs[i] = world.AppendReceipt(receipts)
	}
	head := newResultHead(c.id, s.Programs(), runs)
	front, err := jsondoc.Marshal(head)
	if err != nil {
		return nil, Score{}, err
	}
	// The receipts are spliced in, to spare them a pass through encoding/json.
	result = slices.Insert(receipts, 0, append(front[:len(front)-1], `,"receipts":[`...)...)
	if s.Agent == nil {
		return append(result, "]}"...), head.Score, nil
	}
	agent, err := jsondoc.Marshal(s.Agent)
	return append(append(append(result, `],"agent":`...), agent...), '}'), head.Score, err
}

package challenge

import (
	"encoding/json"

	"github.com/agon-chat/agon/engine/habitat"
)

// A Bundle is a challenge as it is published. Every cell in its cases is idle.
type Bundle struct {
	ID          ID
	Train, Eval []habitat.Experiment
}

// NewBundle derives a challenge's published cases.
func NewBundle(id ID) (Bundle, error) {
	train, eval, err := published(id)
	if err != nil {
		return Bundle{}, err
	}
	return Bundle{id, train.experiments, eval.experiments}, nil
}

// MarshalJSON returns the canonical JSON of b.
func (b Bundle) MarshalJSON() ([]byte, error) {
	if err := b.ID.Validate(); err != nil {
		return nil, err
	}
	var editable []int
	for i := range b.ID.family().cells {
		editable = append(editable, i+1)
	}
	return json.Marshal(struct {
		Schema    string               `json:"schema"`
		ID        string               `json:"id"`
		Index     ID                   `json:"index"`
		Generator int                  `json:"generator"`
		Family    Family               `json:"family"`
		Band      int                  `json:"band"`
		Editable  []int                `json:"editable"`
		Witness   string               `json:"witness"`
		Train     []habitat.Experiment `json:"train"`
		Eval      []habitat.Experiment `json:"eval"`
	}{
		"platonik-challenge-v1", b.ID.String(), b.ID, generator, b.ID.Family(), b.ID.Band(),
		editable, b.ID.family().witness, b.Train, b.Eval,
	})
}

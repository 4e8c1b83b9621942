package season_test

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/season"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// A season from its opening to its reveal, with 64 worlds shared by all.
func Example() {
	salt := season.NewSalt()
	manifest := must(season.New(1, salt, []challenge.ID{7}, 16, 64))

	// The organiser, who has the salt, scores an entry.
	submission := challenge.Submission{Challenge: 7, Program: challenge.Par()}
	score := must(must(manifest.Cases(salt, 7, "ana", 1)).Score(submission.Program))
	record := must(json.Marshal(season.Entry{
		Season: manifest.ID, Entrant: "ana", Entry: 1, Submission: submission,
		CasesPassed: score.CasesPassed, TotalWork: score.TotalWork,
	}))

	// Once the salt is out, anyone can check it.
	verified := must(must(manifest.Reveal(salt)).Verify(record))
	fmt.Println(verified.Entrant, "passed", verified.Score.CasesPassed, "cases")
	// Output: ana passed 64 cases
}

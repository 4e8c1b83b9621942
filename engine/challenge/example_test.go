package challenge_test

import (
	"fmt"
	"log"

	"github.com/agon-chat/agon/engine/challenge"
)

// Score a program on a challenge, and check its result as anyone else would.
func Example() {
	cases, err := challenge.Eval(1001)
	if err != nil {
		log.Fatal(err)
	}
	result, score, err := cases.Evaluate(challenge.Submission{Challenge: 1001, Program: challenge.Par()})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d of %d cases, %d work\n", score.CasesPassed, score.CasesTotal, score.TotalWork)

	verified, err := challenge.Verify(result)
	fmt.Println(verified.Entrant, verified.Score == score, err)
	// Output:
	// 1 of 4 cases, 18078 work
	// anon-2a97a2b2 true <nil>
}

// Package apiv1 has the bodies of the HTTP API, which the server and the command line share, and a client.
//
// A released JSON name never changes. The doc tags go into the OpenAPI file.
package apiv1

import "time"

// Root starts the path of every route.
const Root = "/api/v1"

// TokenPrefix starts every token.
const TokenPrefix = "agon_"

// Contests is a list of contests.
type Contests struct {
	Contests []Contest `json:"contests" nullable:"false" doc:"The newest first, and practice last."`
}

// A Contest is a contest as it is for the token's holder.
type Contest struct {
	ID         string      `json:"id" example:"cup"`
	Title      string      `json:"title"`
	Open       bool        `json:"open" doc:"Whether it takes your entries now."`
	Closes     time.Time   `json:"closes,omitzero" required:"false" doc:"When it closes for you. Absent if it never does."`
	Challenges []Challenge `json:"challenges" nullable:"false"`
}

// A Challenge is one challenge of a contest.
type Challenge struct {
	ID          int  `json:"id" example:"1001"`
	EntriesLeft *int `json:"entries_left" doc:"Null if there is no quota."`
}

// A Board is a page of a board.
type Board struct {
	Rows   []Row  `json:"rows" nullable:"false"`
	Frozen bool   `json:"frozen" doc:"Whether new entries stay off the board until the contest ends."`
	Next   string `json:"next,omitempty" doc:"The path of the next page. Absent on the last."`
}

// A Row is the line of one person or team on a board.
type Row struct {
	Rank        int    `json:"rank" doc:"From 1, or 0 for an entrant with nothing that the board counts."`
	Name        string `json:"name"`
	CasesPassed int    `json:"cases_passed"`
	TotalWork   int    `json:"total_work" doc:"Less is better."`
}

// A Submission is a program to enter.
type Submission struct {
	Program string  `json:"program" example:"else: wait" doc:"The program's text, of at most 256 KiB."`
	Agent   string  `json:"agent,omitempty" doc:"The coding agent that helped. Boards show it as self-reported."`
	Tokens  *uint64 `json:"tokens,omitempty" maximum:"9007199254740991" doc:"The model tokens that it used. They are never ranked on."`
}

// The statuses of an [Entry].
const (
	Pending = "pending"
	Scored  = "scored"
	Refused = "refused"
)

// An Entry is what has become of a submission.
type Entry struct {
	Status      string `json:"status" enum:"pending,scored,refused" doc:"One that is refused costs nothing from the quota."`
	CasesPassed int    `json:"cases_passed" doc:"0 until it is scored."`
	CasesTotal  int    `json:"cases_total" doc:"0 until it is scored."`
	TotalWork   int    `json:"total_work" doc:"0 until it is scored. Less is better."`
	EntriesLeft *int   `json:"entries_left" doc:"Null if there is no quota."`
	Reason      string `json:"reason,omitempty" doc:"Why it cost nothing: it was refused, or the program had been entered before."`
}

// Applied is what a course file did.
type Applied struct {
	Changed []string `json:"changed" nullable:"false" doc:"The ids of what was made or changed; course stands for the course's own settings."`
	Kept    []string `json:"kept" nullable:"false" doc:"The ids that have left the file, and stay in the course."`
	Notes   []string `json:"notes" nullable:"false" doc:"Remarks on lines of the file."`
}

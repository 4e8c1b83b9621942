package contest

import (
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/session"
	"github.com/agon-chat/agon/store"
)

// A spending counts model tokens.
type spending struct {
	Measured int `json:"measured,omitempty"` // as the provider reported them
	// Held is reserved for calls under way. It also keeps the reservation of
	// a call whose cost never became known, as after a crash.
	Held int `json:"held,omitempty"`
}

func (s spending) total() int { return s.Measured + s.Held }

var (
	spentByHolder  = store.NewTable[spending]("contest.spent")  // by contest and holder
	spentByContest = store.NewTable[spending]("contest.budget") // erasing a person leaves it as it is
)

func (k *contest) spentBy(holders ...course.MemberID) (sum spending) {
	for _, holder := range holders {
		s, _ := spentByHolder.Get(k.s.Tx, k.key(string(holder)))
		sum.Measured += s.Measured
		sum.Held += s.Held
	}
	return sum
}

func (k *contest) spentByAll() spending {
	s, _ := spentByContest.Get(k.s.Tx, k.key())
	return s
}

// spend adds to what a holder and the whole contest have spent.
func (k *contest) spend(holder course.MemberID, more spending) {
	own, all := k.spentBy(holder), k.spentByAll()
	spentByHolder.Put(k.s.Tx, k.key(string(holder)), spending{own.Measured + more.Measured, own.Held + more.Held})
	spentByContest.Put(k.s.Tx, k.key(), spending{all.Measured + more.Measured, all.Held + more.Held})
}

func (k *contest) tokensLeft(user course.MemberID) int {
	return max(0, k.Allowance-k.spentBy(k.holders(user)...).total())
}

// A Cost is what a contest's prompts have used of the model, or have reserved.
type Cost struct {
	Contest        course.ActivityID
	Tokens, Budget int // a Budget of 0 is no cap
}

// Costs lists the contests that have used tokens or have a budget.
func Costs(by course.Teacher) (costs []Cost) {
	for _, a := range by.Activities() {
		if a.Kind != course.Contest {
			continue
		}
		k := load(by.Scope, a)
		if used := k.spentByAll().total(); used > 0 || k.Budget > 0 {
			costs = append(costs, Cost{a.ID, used, k.Budget})
		}
	}
	return costs
}

// The limits on the length of one answer, in tokens. A model's thinking counts too.
const (
	leastOutput = 512
	mostOutput  = 8192
)

// mostInput returns more tokens than a request can be. No tokenizer makes more than one of a byte,
// which is what anyone's own words are counted at. The system prompt is English, which takes three bytes or more to a token.
func mostInput(req session.Request) int {
	const framing = 300 // what a provider adds around a schema
	const perMessage = 8
	n := len(req.System)/2 + len(req.Schema) + framing
	for _, m := range req.Messages {
		n += len(m.Text) + perMessage
	}
	return n
}

// ErrTokens is the cause of a refusal of a prompt for which the allowance or the budget has too little left.
const ErrTokens refusal.Cause = "too few tokens left"

// fitCall limits a request's answer to what the allowance and the budget leave. It returns the most that the call can then cost.
func (k *contest) fitCall(user course.MemberID, req *session.Request) (most int, err error) {
	input := mostInput(*req)
	left := k.tokensLeft(user)
	if left < input+leastOutput {
		return 0, refusal.Limit("You have %s tokens of your allowance left, and a call needs room for %s.",
			phrase.Number(left), phrase.Number(input+leastOutput)).Because(ErrTokens)
	}
	if k.Budget > 0 {
		left = min(left, k.Budget-k.spentByAll().total())
	}
	if left < input+leastOutput {
		return 0, refusal.Limit("The token budget of *%s* is spent, or reserved for prompts that are being answered.", k.Title).
			And("Try again in a minute, and then tell the staff.").Because(ErrTokens)
	}
	req.MaxOutput = min(left-input, mostOutput)
	return input + req.MaxOutput, nil
}

// LeastAllowance returns about how many tokens must be left for a short prompt to any of the challenges.
func (r Rules) LeastAllowance() (tokens int) {
	for _, id := range []int{0, len(r.Challenges) - 1} { // later families have longer rules
		if task, err := newTask(r.Challenges[id], ""); err == nil {
			tokens = max(tokens, mostInput(task.Request())+defaultPromptLimit+leastOutput)
		}
	}
	return tokens
}

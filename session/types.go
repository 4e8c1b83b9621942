package session

// A Type is a kind of dialogue, with its own rules and checkpoints.
type Type string

// The types.
const (
	Socratic       Type = "socratic"
	Steelman       Type = "steelman"
	Revision       Type = "revision"
	Counterfactual Type = "counterfactual"
	Analogy        Type = "analogy"

	// Custom has a teacher's own agent and checkpoints, which are in [Materials].
	Custom Type = "custom"
)

// A Guide describes a type to people.
type Guide struct {
	Title  string
	Rules  string // in short, for the card
	Goal   string // used when a brief has none
	Advice string // to a teacher who is writing a scenario

	// SizeKey is "rounds", "depth", or empty if the type has one size. A size
	// runs from 1 to MaxSize.
	SizeKey     string
	DefaultSize int
	MaxSize     int
}

// Types lists the types that have checkpoints of their own: all but [Custom].
func Types() []Type {
	var types []Type
	for _, d := range designs {
		if len(d.rules) > 0 {
			types = append(types, d.name)
		}
	}
	return types
}

// Guide describes t. It is the zero Guide if there is no such type.
func (t Type) Guide() Guide { return t.design().guide }

func (t Type) design() design {
	for _, d := range designs {
		if d.name == t {
			return d
		}
	}
	return design{}
}

// A design is all that code knows of a type. What models are told of it is in
// prompts/types/NAME.tmpl.
type design struct {
	name  Type
	guide Guide
	rules []rule // the required rules are in the order that the agent pursues them
}

var designs = []design{
	{Socratic, Guide{
		Title:  "Socratic dialogue",
		Rules:  "Take a position on the dilemma, then defend it: against the strongest objection, and to the people it would hurt. You will get questions, never the answer.",
		Goal:   "Reach a position that you can defend under questioning.",
		Advice: "Pose a choice in which every option costs somebody something. If a well-read student could look up the right answer, there is nothing to question.",
	}, []rule{
		{id: "position", label: "Took a position", question: "What is your position, and what is your main reason for it?"},
		{id: "objection", after: "position", label: "Answered the strongest objection", question: "What is the strongest objection to your position, and how do you answer it?"},
		{id: "affected", after: "position", label: "Faced those who lose", question: "Who is harmed by your choice, and what would you say to them?"},
		{id: "assumption", optional: true, label: "Named an assumption"},
	}},

	{Steelman, Guide{
		Title:   "Steelman",
		Rules:   "First make your opponent's case better than they did. Only then argue against it, and aim each rebuttal at that best version. You are graded on fairness and engagement, not on winning.",
		Goal:    "Build the strongest case for the other side, and then answer it.",
		Advice:  "Say outright which position the agent holds. Pick one that most of your class rejects but that thoughtful people do defend.",
		SizeKey: "rounds", DefaultSize: 2, MaxSize: 8,
	}, []rule{
		{id: "steelman", label: "Strengthened the other side", question: "Make the strongest case you can for the position in the scenario, as its best defender would. Do not attack it yet."},
		{id: "rebuttal", series: true, after: "steelman", label: "Rebuttal # met the strongest version", question: "Rebuttal #: take the strongest point of that case which you have not yet answered, and answer it."},
	}},

	{Revision, Guide{
		Title:   "Revision under attack",
		Rules:   "Make an argument. Each round, its weakest point is attacked and you revise it. Label every revision \"What changed: … Why: …\", or it does not count.",
		Goal:    "Mend an argument as it is attacked, and say each time what you changed and why.",
		Advice:  "Ask a question that forces a stand, and that nobody can answer watertight at the first try: every round needs a new weak point.",
		SizeKey: "rounds", DefaultSize: 3, MaxSize: 8,
	}, []rule{
		{id: "argument", label: "Made an argument", question: "State your claim and the reasons that support it."},
		{id: "revision", series: true, after: "argument", labelled: true, label: "Revision # met the attack", question: "Revision #: find the weakest point of your argument as it stands, and mend it. Finish with \"What changed: … Why: …\"."},
	}},

	{Counterfactual, Guide{
		Title:   "Counterfactual",
		Rules:   "Accept the changed premise and trace what follows, one step of consequences at a time. Expect each link to be tested. Work in a complication, and say what remains uncertain.",
		Goal:    "Trace what follows from a changed premise, with an eye on what could make up for it and on what nobody can know.",
		Advice:  "Give what really happened and the one thing that is different, clearly enough that anyone sees the first effects. Do not hint at the later ones: finding them is the exercise.",
		SizeKey: "depth", DefaultSize: 3, MaxSize: 6,
	}, []rule{
		{id: "order", series: true, label: "Traced step # of the chain", question: "Step # of the chain: what follows directly from the premise, or from your last step if you have one? Why would nothing else make up for it?"},
		{id: "too-uncertain", optional: true, with: "order-3", meets: "order", label: "Showed where the chain runs out"},
		{id: "complication", after: "order", label: "Worked in the complication", question: "Name a real factor that your chain has left out. How does it alter the chain?"},
		{id: "uncertainty", after: "order-1", label: "Named a real uncertainty", question: "Which link in your chain is least certain, and why?"},
		{id: "compensating", optional: true, label: "Weighed a compensating factor"},
	}},

	{Analogy, Guide{
		Title:  "Analogy",
		Rules:  "Explain the concept to its audience with an analogy. It will be stressed twice: refine or replace it each time. Then say what it cannot capture, and what you would tell them instead.",
		Goal:   "Make an analogy that suits its audience, improve it under stress, and find its limits.",
		Advice: "Name one concept and one audience. The further the concept lies from what that audience knows, the more the two stress tests will turn up.",
	}, []rule{
		{id: "analogy", label: "Found an analogy that fits", question: "What is your analogy, which part stands for what, and why does it suit this audience?"},
		{id: "refine-1", after: "analogy", label: "Made it more precise", question: "Where is your analogy imprecise? Refine or replace it."},
		{id: "refine-2", after: "refine-1", label: "Headed off a wrong intuition", question: "What wrong idea could this audience take from it? Refine or replace it again."},
		{id: "limitation", after: "refine-2", label: "Named its limit", question: "What can your analogy not capture, and what would you tell the audience instead?"},
	}},

	{Custom, Guide{
		Title:  "Custom exercise",
		Rules:  "Work through the scenario, one question at a time, in your own words and with your reasons. You will get questions, never the answer.",
		Goal:   "Answer each question about the scenario in your own words, with reasons.",
		Advice: "Give the facts that the student needs, and a task. Keep the answers out of it: they belong in each checkpoint's met_when.",
	}, nil},
}

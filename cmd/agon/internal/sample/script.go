package sample

// A topic is what is said in the dialogues of one assignment.
type topic struct {
	assignment string
	mark       string    // words that only its scenario has
	agent      [3]string // the opening, and the replies to the first two turns
	answers    [3][]string
}

// unsure is in each answer that meets no checkpoint.
const unsure = "not sure"

var unsureAnswers = []string{
	"I am not sure. Both sides seem to have a point.",
	"Honestly I'm not sure what else there is to say about that.",
}

// mistakes has, for each misconception of the course, words that are only in an answer that shows it.
var mistakes = map[string]string{"only-fines-deter": "Without any cost", "free-lunch": "may just be"}

var topics = []topic{
	{
		assignment: "week1", mark: "night bus",
		agent: [3]string{
			"You hold the casting vote, and the clerk is waiting. Which route stays, and what is your **main reason**?",
			"That is a clear position. Now take the other chair: what is the strongest thing that could be said against you, and how do you answer it?",
			"Suppose that you win the vote. Next morning, someone who has lost their bus stops you in the street. What do you owe them?",
		},
		answers: [3][]string{
			{
				"Keep the night bus. Losing it costs 90 low-paid workers two hours' pay every shift, and they have no other way home.",
				"The school route should stay. Children cannot choose where they live, and missing school harms them for years.",
				"I would keep the night bus, because the depth of a harm matters more to me than the number of people who feel it.",
			},
			{
				"The best objection is the 30 families with no car. But they have neighbours who drive to the same school at the same hour, and night workers have nobody.",
				"They would say that I am counting heads. I am really counting alternatives: adults can change shifts or share a taxi more easily than a child can.",
			},
			{
				"I owe them the truth, that their loss was real, and a promise to review it in a year. The council should also help them to share lifts.",
				"Not an apology for deciding, but help: first claim on any money that turns up, and a say in how it is spent.",
			},
		},
	},
	{
		assignment: "week2", mark: "late books",
		agent: [3]string{
			"The library board meets tonight. Should Harwick drop its fines? Give me your answer and the reason that matters most.",
			"Good, now I know where you stand. What would a thoughtful librarian who disagrees say, and why does it not move you?",
			"Every policy here leaves someone worse off. Who loses under yours, and what would you say to them?",
		},
		answers: [3][]string{
			{
				"Drop them. A fine that blocks 1,100 cards, mostly in the poorest wards, defeats the purpose of a public library.",
				"Keep the fines but cap them. Without any cost for lateness, the considerate readers pay for the careless ones by waiting.",
				"They should go, since the same 30 cents is a nudge to a rich reader and a locked door to a poor one.",
			},
			{
				"They would point to Saturday opening, which working parents need. But a service for everyone should not be paid for by those least able to pay.",
				"The strongest objection is the longer waits next door. Yet loans rose by a tenth too, so the queue may just be more people reading.",
			},
			{
				"People waiting for popular books lose. I would pause new loans for anyone with an overdue book, which costs time and not money.",
				"Saturday readers could lose their day. I would tell them so openly, and close on Monday mornings instead.",
			},
		},
	},
	{
		assignment: "week3", mark: "sea wall",
		agent: [3]string{
			"Eighteen million for a wall, or eleven to move everyone uphill. Which should Harwick do, and **why**?",
			"So you would weigh the long run heavily. Here is Mrs Adeyemi, who has lived on the quay for sixty years and will not sell.\n\nWhat is the strongest thing she could say against you, and what is your answer?",
			"You grant that something real is lost, and still hold your ground. Then be concrete: who pays the price of your choice, and what does the town **owe** them?",
		},
		answers: [3][]string{
			{
				"Buy the homes. The wall only lasts forty years, so we would pay seven million more to hand the same choice to our grandchildren.",
				"Build the wall. Forty years is long enough for people to leave in their own time, without a community being broken up at once.",
			},
			{
				"She could say that a fair price buys a house but not her neighbours. That is true, but the floods will scatter them anyway, and a planned move can keep the street together.",
				"That the town is deciding her life for her. But the whole town repays the loan, including people poorer than she is, so it cannot be her choice alone.",
			},
			{
				"The oldest residents lose most. The town owes them homes side by side, and the right to stay until the next big flood.",
				"Young families uphill pay for decades. They are owed a rule that nothing new is built on the flood plain.",
			},
		},
	},
}

var names = []string{
	"Ana Lima", "Ben Okafor", "Cai Wen", "Dara Novak", "Elif Kaya", "Farid Haddad", "Greta Lind", "Hugo Marin", "Ines Duarte", "Jonas Weber",
	"Kavya Rao", "Leo Fischer", "Mina Park", "Noor Rahman", "Oskar Berg", "Priya Nair", "Quentin Roy", "Rosa Vidal", "Sami Virtanen", "Tomo Sato",
	"Uma Patel", "Viktor Horvat", "Wanjiru Kamau", "Xin Zhao", "Yara Nasser", "Zoë Martin", "Adam Kowal", "Bianca Rossi", "Chidi Eze", "Dilys Evans",
	"Emre Demir", "Freya Holm", "Gael Ortiz", "Hana Svoboda", "Idris Bello", "Júlia Costa", "Kenji Mori", "Lena Vogel", "Malik Diallo", "Nina Petrova",
}

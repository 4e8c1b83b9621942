package chat

import "time"

// An Event is one thing that a person did.
type Event struct {
	// ID is the same for every copy of the event that the platform delivers,
	// live or from history, and unique on the platform.
	ID string
	// At is the platform's timestamp, or zero if it gives none.
	At time.Time
	// Space is empty where there is none, as in a Discord DM.
	Space SpaceID
	// Channel is the shared channel of the event (for a thread, its parent),
	// or empty in a DM.
	Channel ChannelID
	// Conversation is the DM or the bot's private thread in which the event
	// took place, or empty.
	Conversation ChannelID
	User         User
	// Token lets a Delivery answer in place, where only User sees it. It is
	// the adapter's own, is stored, and must work after a restart.
	Token  Token
	Action Action
}

// A Token is a short-lived right to answer an event. It is a secret.
type Token string

// A User is a person, as far as the platform tells.
type User struct {
	ID    UserID `json:"id"`
	Name  string `json:"name,omitempty"`
	Email string `json:"email,omitempty"`
	Admin bool   `json:"admin,omitempty"` // administers the event's space
}

// An Action is a [Command], [Text], [Press], [Submit] or [Complete].
type Action interface{ action() }

// A Command is a slash command. A platform with plain text commands fills in
// Text; one with typed options fills in Name and Args.
type Command struct {
	Admin bool   // it is /challenge-admin
	Text  string // all that follows the slash command, with each mention as "@" and the user's id
	Name  string // as in its CommandSpec
	Args  Args   // a user option is "@" and the id; a file option is in Files
	// Mentions describes the people named, as far as they are known.
	Mentions []User
	Files    []File
}

// Args holds values by the name of their option or field.
type Args map[string]string

// A Text is a new message in a private conversation, free of the platform's
// markup, with each mention as "@" and the user's id.
type Text struct {
	Message  MessageID
	Text     string
	Mentions []User
	Files    []File
}

// A Press is a press of a [Button].
type Press struct{ Button ActionID }

// A Submit is a filled-in [Form].
type Submit struct {
	Form   ActionID
	Values Args
	Files  []File
}

// A Complete asks for an option's likely values while a command is typed.
type Complete struct {
	Admin   bool
	Command string
	Option  string
	Typed   string
}

func (Command) action()  {}
func (Text) action()     {}
func (Press) action()    {}
func (Submit) action()   {}
func (Complete) action() {}

// A File is something a person attached, to be downloaded by a [Fetcher].
type File struct {
	Name string `json:"name"`
	Size int64  `json:"size,omitempty"` // 0 if unknown
	Ref  string `json:"ref"`            // the adapter's own; must work after a restart
}

// An Answer goes back with the acknowledgement, and is never repeated.
type Answer struct {
	// Replies says that a Delivery with the event's Token will follow.
	Replies bool
	// Form is to be opened. It answers only a Command or a Press.
	Form *Form
	// Problem refuses a Submit.
	Problem *Problem
	// Choices answers a Complete, with at most 25.
	Choices []Choice
}

// A Problem is what is wrong with one field of a form.
type Problem struct {
	Field string
	Text  string
	// Retry opens the form again as it was filled in. It is for platforms
	// that close a form when it is sent, to be shown with Text.
	Retry Button
}

package chat

// A CommandSpec describes a command to platforms that register them.
type CommandSpec struct {
	Admin   bool   // it belongs to /challenge-admin
	Name    string // one word, or a group and a word: "template new"
	Help    string // at most 100 characters
	Options []Option
}

// An Option is one argument of a command. Required ones come first.
type Option struct {
	Name     string
	Help     string // at most 100 characters
	Kind     OptionKind
	Required bool
	Choices  []string // if any, the only values
	Complete bool     // the host answers a Complete for it
}

// An OptionKind says what an option holds.
type OptionKind int

// The kinds of option.
const (
	OptionText OptionKind = iota
	OptionUser
	OptionFile
)

// A Choice is a value on offer.
type Choice struct {
	Label string
	Value string
}

// An ActionID names a button or a form: at most 64 letters, digits, "-" and "_".
type ActionID string

// A Form asks for at most five values, of which at most one is a file.
type Form struct {
	ID     ActionID
	Title  string // at most 24 characters
	Fields []Field
}

// A Field is one question of a form.
type Field struct {
	Name     string
	Label    string // at most 45 characters
	Hint     string // advice, shortened where the platform has little room
	Kind     FieldKind
	Required bool
	Value    string // what it starts with, at most MaxFieldLength characters
	Choices  []Choice
}

// MaxFieldLength is the most text that a field holds on every platform.
const MaxFieldLength = 3000

// A FieldKind says what a field holds.
type FieldKind int

// The kinds of field.
const (
	FieldLine FieldKind = iota
	FieldParagraph
	FieldChoice
	FieldFile
)

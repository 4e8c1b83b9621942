package view

// A Refusal is an error that is meant for the person who caused it: it names
// the cause and what to do next. Any other error is the bot's own fault, and
// goes to the log.
type Refusal struct {
	*Message
	// Key is the argument, form field or course file key at fault, if any.
	Key string
}

// Refuse makes a Refusal of one paragraph.
func Refuse(format string, values ...any) *Refusal {
	return &Refusal{Message: Say(format, values...)}
}

// RefuseWith makes a Refusal of a whole message.
func RefuseWith(m *Message) *Refusal { return &Refusal{Message: m} }

// At names the key at fault.
func (r *Refusal) At(key string) *Refusal {
	r.Key = key
	return r
}

// Then offers a command line as the next step.
func (r *Refusal) Then(label, line string) *Refusal {
	r.Button(label, line)
	return r
}

func (r *Refusal) Error() string { return r.Text() }

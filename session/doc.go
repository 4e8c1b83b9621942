// Package session holds the rules of dialogue challenges: a student talks
// with an agent, while a judge follows the conversation and grades it. Code,
// never a model, owns the turn count, the clock, the hints and the ending.
//
// A [Session] is a state machine with no I/O and no clock, and it is stored
// as JSON. Its caller reports what happened ([Session.Hear], [Session.Tick],
// [Session.Leave] and so on) and then asks [Session.Next] what is needed: a
// call to a [Model], a reply to deliver, a timer. Each step carries a
// revision, and the result of a step that has been overtaken is ignored, so
// steps can run as jobs that are slow, repeated or resumed after a crash.
//
// A [Type] is a row in types.go and a file in prompts/. The walls are kept by
// construction: a [Brief] has no description and nothing here has a name; the
// judges' prompts are made from a type that holds no theme and no themed
// reply; the criteria reach the two grading prompts only.
//
// [Assess] grades a finished transcript without a Session.
package session

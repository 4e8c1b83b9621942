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
// An [Exercise] is a [Brief] with a teacher's own [Materials]: readings,
// checkpoints, a rubric, marked examples and misconceptions. Its checkpoints
// come from its [Type], which is a row in types.go and a file in prompts/, or
// for [Custom] from the teacher. Both become the same table of rules.
//
// Secrets are kept by construction. A Brief has no description, and nothing
// here has a person's name. Each prompt is made from a type that holds only
// what its reader may see, so judges get no theme and no themed reply, and the
// criteria reach the grading prompts only. A Session stores no Materials.
//
// [Exercise.Assess], [Exercise.Tag] and [Exercise.Discover] read finished
// transcripts without a Session, and a [Rehearsal] plays one with no student.
package session

// Package habitat runs rule programs in small grid worlds and keeps account
// of every unit of work, so that anyone can repeat a run to the byte.
//
// An [Experiment] describes a world and the programs in it. [NewWorld] checks
// it and lays it out once; the [World] can then be run any number of times,
// from any number of goroutines, in three ways:
//
//   - [World.Score] gives the totals alone, and allocates nothing;
//   - [World.AppendReceipt] writes the receipt as canonical JSON;
//   - [World.Receipt] gives the receipt as Go values, frame by frame.
//
// All three drive the same machine (tick.go, activation.go, sense.go,
// choose.go, action.go, signal.go, with the prices of conditions in
// compile.go), which is the only statement of the laws. They differ only in
// whether anyone is watching its frames.
//
// The records are those of Platonik's protocols platonik-habitat-v1 and -v2.
// Hashes and the loading charge are taken over their canonical JSON, so the
// encoders are written out by hand and their output can never change.
package habitat

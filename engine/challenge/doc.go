// Package challenge generates worlds for a courier, or a courier and a keeper, scores programs on them
// and ranks the scores.
//
// An [ID] fixes a family of worlds and a band of difficulty. Worlds are drawn
// from a 64-bit root, and kept only if a witness program passes them, so every
// case can be solved. The published roots come from the id; a season's come
// from its salt. Either way the outcome is a set of [Cases], which is derived
// once and can then score any number of programs at the same time.
//
// [Cases.Score] is for ranking and keeps nothing. [Cases.Evaluate] writes the
// same figures as a result with its receipts, which [Verify] checks by making
// it again. No recorded number is ever trusted.
//
// A family is one file, with all that sets it apart, and one entry of the
// table in family.go. The worlds of an id never change, so neither may the order
// in which a family draws from its stream.
package challenge

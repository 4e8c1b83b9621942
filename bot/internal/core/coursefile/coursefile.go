// Package coursefile applies a course file to a course, and writes a course
// back as one.
//
// Reading needs no store, and takes three steps. The text is repaired line by
// line (repair.go), which undoes what editors and phones do to it and finds
// prose that YAML would cut short. YAML's syntax tree becomes a tree of plain
// text (tree.go), so that no value is ever taken for a number or a boolean.
// That is then checked for the shape of a course file (file.go).
//
// Applying is one transaction. It is a three-way merge: of the file's values,
// only those that differ from the file last applied are handed on, to the same
// use cases that the faces call. Those alone know what a value means, and
// name the key at fault, which this package turns into a line.
package coursefile

// Limit is the most bytes in a course file.
const Limit = 1 << 20

package habitat

import (
	"cmp"
	"fmt"
)

// A Point is a tile of the grid; 0,0 is the top left one.
type Point struct {
	X, Y int
}

// String returns the point as "(x, y)".
func (p Point) String() string { return fmt.Sprintf("(%d, %d)", p.X, p.Y) }

var steps = [4]Point{North: {0, -1}, East: {1, 0}, South: {0, 1}, West: {-1, 0}}

// Step returns the neighbour of p in the given heading.
func (p Point) Step(h Heading) Point {
	step := steps[h%4]
	return Point{p.X + step.X, p.Y + step.Y}
}

// Distance returns the Manhattan distance from p to q.
func (p Point) Distance(q Point) int {
	return max(p.X-q.X, q.X-p.X) + max(p.Y-q.Y, q.Y-p.Y)
}

func (p Point) compare(q Point) int {
	return cmp.Or(cmp.Compare(p.X, q.X), cmp.Compare(p.Y, q.Y))
}

// An Edge lies between two neighbouring tiles. A is the western or northern one.
type Edge struct {
	A, B Point
}

// Edge returns the edge that a step from p in the given heading crosses.
func (p Point) Edge(h Heading) Edge {
	if h == North || h == West {
		return Edge{p.Step(h), p}
	}
	return Edge{p, p.Step(h)}
}

func (e Edge) compare(f Edge) int { return cmp.Or(e.A.compare(f.A), e.B.compare(f.B)) }

// A Heading is a point of the compass.
type Heading uint8

// The headings, clockwise.
const (
	North Heading = iota
	East
	South
	West
)

var headingNames = []string{"north", "east", "south", "west"}

// String returns the heading's name in files.
func (h Heading) String() string { return name(headingNames, h) }

// Turn returns the heading that lies in direction d for a cell facing h.
func (h Heading) Turn(d Direction) Heading { return (h + Heading(d)) % 4 }

// A Direction is relative to the way a cell faces.
type Direction uint8

// The directions, clockwise.
const (
	Forward Direction = iota
	Right
	Back
	Left
)

var directionNames = []string{"forward", "right", "back", "left"}

// String returns the direction's name in files.
func (d Direction) String() string { return name(directionNames, d) }

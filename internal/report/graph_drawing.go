package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// A drawing is a graph with places for its boxes and arrows, in the pixels of an SVG.
type drawing struct {
	// Layout is "across" or "down".
	Layout        string
	Width, Height int
	Boxes         []drawnBox
	// Arrows are the data of paths.
	Arrows []string
}

type drawnBox struct {
	X, Y, Width, Height int
	// Title and Detail are cut to fit, and Whole is not.
	Title, Detail, Whole string
	// Mark is "holds data", "protected" or both. It sits on the upper edge, and is never cut.
	Mark             string
	MarkX, MarkWidth int
}

const (
	boxHeight, boxPadding = 46, 10
	drawnRowHeight        = boxHeight + 18
	drawingMargin         = 2 // for the boxes' outlines

	acrossWidth, widestBox, columnGap, mostColumns = 980, 300, 40, 4
	downWidth, downIndent, mostIndents             = 320, 22, 6
	// Arrows that are no part of the tree run in lanes to the right of the boxes.
	laneGap, mostLanes = 8, 4

	// The widths of a character in tenths of a pixel: the page's style draws labels in a monospace font.
	titleCharacter, detailCharacter = 76, 67
)

// A spanningTree has the first arrow into each box.
type spanningTree struct {
	children [][]int
	depths   []int
	// others are the remaining arrows.
	others []edge
}

// tree relies on graphOf, which draws an arrow from a box only after one into it.
func (g graph) tree() spanningTree {
	t := spanningTree{children: make([][]int, len(g.nodes)), depths: make([]int, len(g.nodes))}
	for _, e := range g.edges {
		switch {
		case t.depths[e.to] == 0:
			t.children[e.from] = append(t.children[e.from], e.to)
			t.depths[e.to] = t.depths[e.from] + 1
		case e.from != e.to:
			t.others = append(t.others, e)
		}
	}
	return t
}

// drawings returns the layout for a wide window, if the graph has one, and that for any window.
// It returns none for a graph that has no arrow, or is too large to read.
func (g graph) drawings() []drawing {
	if len(g.edges) == 0 || len(g.nodes) > mostDrawn {
		return nil
	}
	t := g.tree()
	deepest := slices.Max(t.depths)
	crossesBoxes := func(e edge) bool { return t.depths[e.to] != t.depths[e.from]+1 }
	switch {
	case deepest > mostIndents:
		return nil
	case deepest >= mostColumns || slices.ContainsFunc(t.others, crossesBoxes):
		return []drawing{g.down(t)}
	}
	return []drawing{g.across(t), g.down(t)}
}

// across has a column for each depth and a row for each leaf. A box is level with the middle of its children.
func (g graph) across(t spanningTree) drawing {
	columns := slices.Max(t.depths) + 1
	width := min(widestBox, (acrossWidth+columnGap)/columns-columnGap)
	boxes, rows := make([]drawnBox, len(g.nodes)), 0
	var place func(n int)
	place = func(n int) {
		for _, child := range t.children[n] {
			place(child)
		}
		y := boxPadding + rows*drawnRowHeight // a mark reaches above its box
		if children := t.children[n]; children != nil {
			y = (boxes[children[0]].Y + boxes[children[len(children)-1]].Y) / 2
		} else {
			rows++
		}
		boxes[n] = boxOf(g.nodes[n], drawingMargin+t.depths[n]*(width+columnGap), y, width)
	}
	place(0)
	d := drawing{
		Layout: "across", Width: columns*(width+columnGap) - columnGap + 2*drawingMargin,
		Height: rows * drawnRowHeight, Boxes: boxes,
	}
	for _, e := range g.edges {
		if from, to := boxes[e.from], boxes[e.to]; e.from != e.to {
			bend := to.X - columnGap/2
			d.Arrows = append(d.Arrows, fmt.Sprintf("M%d %dC%d %d %d %d %d %dh6%s",
				from.right(), from.middle(), bend, from.middle(), bend-6, to.middle(), to.X-7, to.middle(), headRight))
		}
	}
	return d
}

// The heads of arrows, drawn from the end of a path.
const headRight, headLeft = "m-5 -4l5 4l-5 4", "m5 -4l-5 4l5 4"

// down has a row for each box, indented by its depth.
func (g graph) down(t spanningTree) drawing {
	right := downWidth - drawingMargin
	if t.others != nil {
		right -= (min(len(t.others), mostLanes) + 1) * laneGap
	}
	d := drawing{Layout: "down", Width: downWidth, Boxes: make([]drawnBox, len(g.nodes))}
	var place func(n int)
	place = func(n int) {
		x := drawingMargin + t.depths[n]*downIndent
		d.Boxes[n] = boxOf(g.nodes[n], x, drawingMargin+d.Height, right-x)
		d.Height += drawnRowHeight
		for _, child := range t.children[n] {
			place(child)
			to := d.Boxes[child]
			d.Arrows = append(d.Arrows,
				fmt.Sprintf("M%d %dV%dH%d%s", x+8, d.Boxes[n].Y+boxHeight, to.middle(), to.X-1, headRight))
		}
	}
	place(0)
	for i, e := range t.others {
		lane := right + (i%mostLanes+2)*laneGap
		d.Arrows = append(d.Arrows, fmt.Sprintf("M%d %dH%dV%dH%d%s",
			right, d.Boxes[e.from].middle()+8, lane, d.Boxes[e.to].middle(), right+1, headLeft))
	}
	return d
}

func (b drawnBox) right() int  { return b.X + b.Width }
func (b drawnBox) middle() int { return b.Y + b.Height/2 }

func boxOf(n node, x, y, width int) drawnBox {
	detail, mark := n.detail, ""
	if n.isGrave { // then the detail ends with its marks, in parentheses
		start := strings.LastIndex(detail, " (")
		detail, mark = detail[:start], strings.Trim(detail[start:], " ()")
	}
	room, markWidth := (width-2*boxPadding)*10, len(mark)*detailCharacter/10+boxPadding
	return drawnBox{
		X: x, Y: y, Width: width, Height: boxHeight,
		Title:  cutToFit(words.Plain(n.title), room/titleCharacter),
		Detail: cutToFit(words.Plain(detail), room/detailCharacter),
		Whole:  words.Plain(n.title + ", " + n.detail),
		Mark:   mark, MarkX: width - markWidth - boxPadding/2, MarkWidth: markWidth,
	}
}

// cutToFit takes out the middle of a label that is wider than some columns: names and types differ at their ends.
func cutToFit(label string, columns int) string {
	runes := []rune(label)
	if fitting(runes, columns) == len(runes) {
		return label
	}
	head := string(runes[:fitting(runes, columns/2)])
	slices.Reverse(runes)
	tail := runes[:fitting(runes, columns-columns/2-1)]
	slices.Reverse(tail)
	return head + "…" + string(tail)
}

// fitting counts the first runes that fit. It takes all but the narrow alphabets to need two columns.
func fitting(runes []rune, columns int) int {
	for i, c := range runes {
		columns--
		if c > unicode.MaxLatin1 && !unicode.In(c, unicode.Latin, unicode.Greek, unicode.Cyrillic) {
			columns--
		}
		if columns < 0 {
			return i
		}
	}
	return len(runes)
}

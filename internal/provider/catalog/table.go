package catalog

import (
	_ "embed" // for the table
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"
)

// table has one sorted line per autonamed input, or the bare token for a type that has none.
// It is searched in place, so a run pays only for the types that it meets.
//
//go:embed table.tsv
var table string

// The columns are type, input, shape, disabled by, needs listing, since and until. Empty ones at the end are cut.
const (
	columns     = 7
	listingMark = "listing"
)

var shapeNames = [...]string{Hex: "hex", ResizedHex: "resized", Letters: "letters", UUID: "uuid", Plain: "plain"}

// String returns the shape's name in the table.
func (s Shape) String() string {
	if int(s) >= len(shapeNames) {
		return "shape" + strconv.Itoa(int(s))
	}
	return shapeNames[s]
}

// FormatRow returns the table's line for one field, without the line break. It is for the generator.
func FormatRow(typ string, f Field) string {
	listing := ""
	if f.NeedsListing {
		listing = listingMark
	}
	cells := []string{
		typ, f.Input, f.Shape.String(), strings.Join(f.DisabledBy, ","), listing,
		formatBound(f.Since), formatBound(f.Until),
	}
	return strings.TrimRight(strings.Join(cells, "\t"), "\t")
}

func formatBound(major int) string {
	if major == 0 {
		return ""
	}
	return strconv.Itoa(major)
}

func lookup(rows, typ string) (fields []Field, known bool) {
	for line := range strings.Lines(seek(rows, typ)) {
		token, cells, hasField := strings.Cut(strings.TrimRight(line, "\r\n"), "\t")
		if token != typ {
			break
		}
		known = true
		if !hasField {
			continue
		}
		// A test parses every row, so none is skipped here.
		if f, err := parseField(cells); err == nil {
			fields = append(fields, f)
		}
	}
	return fields, known
}

// seek returns the rows from the first line that does not sort before key.
func seek(rows, key string) string {
	first := sort.Search(len(rows), func(i int) bool {
		start := strings.LastIndexByte(rows[:i], '\n') + 1
		line, _, _ := strings.Cut(rows[start:], "\n")
		return line >= key
	})
	return rows[first:]
}

// parseField reads the columns after the type.
func parseField(row string) (Field, error) {
	var cells [columns - 1]string
	parts := strings.Split(row, "\t")
	if len(parts) > len(cells) {
		return Field{}, fmt.Errorf("too many columns in %q", row)
	}
	copy(cells[:], parts)
	input, shapeName, disabledBy, listing, since, until := cells[0], cells[1], cells[2], cells[3], cells[4], cells[5]

	shape := slices.Index(shapeNames[:], shapeName)
	isValidListing := listing == "" || listing == listingMark
	if input == "" || shape < 0 || !isValidListing {
		return Field{}, fmt.Errorf("bad input, shape or listing mark in %q", row)
	}
	f := Field{Input: input, Shape: Shape(shape), NeedsListing: listing != ""}
	if disabledBy != "" {
		f.DisabledBy = strings.Split(disabledBy, ",")
	}
	var err error
	f.Since, err = parseBound(since)
	if err != nil {
		return Field{}, err
	}
	f.Until, err = parseBound(until)
	if err != nil {
		return Field{}, err
	}
	return f, nil
}

func parseBound(cell string) (int, error) {
	if cell == "" {
		return 0, nil
	}
	return strconv.Atoi(cell)
}

// Inputs returns the name of every input that the table mentions. Names repeat.
func Inputs() []string {
	var inputs []string
	for line := range strings.Lines(table) {
		_, cells, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "\t")
		if f, err := parseField(cells); err == nil {
			inputs = append(append(inputs, f.Input), f.DisabledBy...)
		}
	}
	return inputs
}

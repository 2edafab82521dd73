package jsonscan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"
)

// MaxDepth bounds nesting, and with it the recursion of everything that reads the text later.
const MaxDepth = 1000

// MaxItems bounds keys, marks and decoded items of lists. A few bytes of text make any of them, and each takes
// memory of its own.
const MaxItems = 5_000_000

// A LimitError refuses input that has more of something than stack-doctor reads.
type LimitError struct {
	Most int
	Of   string
}

func (e *LimitError) Error() string {
	return fmt.Sprintf("the input has more than %d %s, the most that stack-doctor reads; "+
		"check that this is the right file", e.Most, e.Of)
}

// A MarkKind is something that a check must find at any depth.
type MarkKind uint8

// The kinds of mark.
const (
	Special      MarkKind = iota // an object with Pulumi's signature key
	Unknown                      // the string that stands for an unknown value
	DuplicateKey                 // the value of a key that its object already has with another value
	HugeNumber                   // a number that a float64 cannot hold
	Flat                         // a string that may be PowerShell's text for an object or array
)

// DefaultsKey holds the list of the inputs that a bridged provider filled in.
const DefaultsKey = "__defaults"

// A Mark is the span of one such value.
type Mark struct {
	Kind       MarkKind
	Start, End int32
}

// A Scanner validates JSON in one pass while its caller picks out what it needs. gjson would take a pass
// for each level of the document, one for validity and one for duplicate keys; a scan has time for one.
//
// After an error the scanner is at the end of the text, so loops end and Err can be checked once.
type Scanner struct {
	text    string
	pos     int
	depth   int
	err     error
	marks   []Mark
	members []Member // of the objects that Value has open, innermost last
	items   int      // of the lists that Value has read
}

// A Member is a key and the span of its value.
type Member struct {
	Key        string
	Start, End int32
}

// NewScanner returns a scanner at text[start].
func NewScanner(text string, start int) *Scanner { return &Scanner{text: text, pos: start} }

// Fork returns a scanner for a later item of the container that s is in.
func (s *Scanner) Fork(start int) *Scanner { return &Scanner{text: s.text, pos: start, depth: s.depth} }

// Skip moves past text that is known to be valid.
func (s *Scanner) Skip(to int) { s.pos = to }

// Err returns the first error.
func (s *Scanner) Err() error { return s.err }

// Offset returns the scanner's place in the text.
func (s *Scanner) Offset() int { return s.pos }

// Peek moves to the next token and returns its first byte, or 0 at the end.
func (s *Scanner) Peek() byte {
	s.pos = skipSpace(s.text, s.pos)
	if s.pos < len(s.text) {
		return s.text[s.pos]
	}
	return 0
}

// TakeMarks returns the marks found since the last call, in the order of the text.
func (s *Scanner) TakeMarks() []Mark {
	marks := s.marks
	s.marks = nil
	if len(marks) > 1 && s.err == nil {
		slices.SortStableFunc(marks, func(a, b Mark) int { return cmp.Compare(a.Start, b.Start) })
	}
	return marks
}

// Object reads the object at the scanner. It calls member at each value, which must read that value.
func (s *Scanner) Object(member func(key string)) {
	for more := s.open('}'); more; more = s.next('}') {
		key := s.key()
		if s.err == nil {
			s.Peek()
			member(key)
		}
	}
}

// Array reads the array at the scanner. It calls element at each value, which must read that value.
func (s *Scanner) Array(element func(index int)) {
	index := 0
	for more := s.open(']'); more; more = s.next(']') {
		s.Peek()
		element(index)
		index++
	}
}

// Members reads the object at the scanner and appends its members to list, sorted by key.
// Of a duplicate key it keeps the last, as Pulumi does.
func (s *Scanner) Members(list []Member) []Member {
	base, sorted := len(list), true
	for more := s.open('}'); more; more = s.next('}') {
		s.Limit(len(list)+1, MaxItems, "keys in one object")
		key := s.key()
		start, end := s.Value()
		s.markFlatDefaults(key, start)
		sorted = sorted && (len(list) == base || list[len(list)-1].Key < key)
		list = append(list, Member{key, int32(start), int32(end)})
	}
	if !sorted {
		list = list[:base+s.SortMembers(list[base:])]
	}
	return list
}

// Value reads any value and returns its span.
func (s *Scanner) Value() (start, end int) {
	first := s.Peek()
	start = s.pos
	switch first {
	case '"':
		s.quoted()
		switch text := s.text[start:s.pos]; {
		case text == `"`+sig.UnknownStringValue+`"`:
			s.mark(Unknown, start)
		case strings.HasPrefix(text, `"@{`), strings.HasPrefix(text, `"System.`):
			s.mark(Flat, start)
		}
	case '{':
		s.markedObject()
	case '[':
		for more := s.open(']'); more; more = s.next(']') {
			s.items++
			s.Value()
		}
	case 't':
		s.literal("true")
	case 'f':
		s.literal("false")
	case 'n':
		s.literal("null")
	default:
		s.number()
	}
	return start, s.pos
}

// LimitedValue is Value for text that encoding/json will decode, which makes a whole struct of each item of a list.
// It counts those items on from earlier ones, ends the scan if they are more than most, and returns the count.
func (s *Scanner) LimitedValue(earlier, most int) int {
	s.items = earlier
	s.Value()
	s.Limit(s.items, most, "items of lists")
	return s.items
}

// markedObject reads an object, and marks it if it is special, and its duplicate keys.
func (s *Scanner) markedObject() {
	start, base := s.pos, len(s.members)
	sorted, special := true, false
	for more := s.open('}'); more; more = s.next('}') {
		s.Limit(len(s.members)+1, MaxItems, "keys in one object")
		key := s.key()
		from, to := s.Value()
		s.markFlatDefaults(key, from)
		special = special || key == sig.Key
		// Pulumi writes keys in order, and keys in strict order cannot repeat.
		sorted = sorted && (len(s.members) == base || s.members[len(s.members)-1].Key < key)
		s.members = append(s.members, Member{key, int32(from), int32(to)})
	}
	if !sorted {
		s.SortMembers(s.members[base:])
	}
	if special {
		s.mark(Special, start)
	}
	s.members = s.members[:base]
}

// markFlatDefaults marks a list of defaults that has become a string.
func (s *Scanner) markFlatDefaults(key string, start int) {
	if key == DefaultsKey && s.err == nil && s.text[start] == '"' {
		s.mark(Flat, start)
	}
}

// SortMembers sorts members by key and marks duplicates. It keeps the last of each key at the front,
// and returns how many that is.
func (s *Scanner) SortMembers(members []Member) int {
	if s.err != nil {
		return len(members)
	}
	slices.SortFunc(members, func(a, b Member) int {
		return cmp.Or(strings.Compare(a.Key, b.Key), cmp.Compare(a.Start, b.Start))
	})
	kept := 0
	for _, m := range members {
		if kept > 0 && members[kept-1].Key == m.Key {
			kept--
			if earlier := members[kept]; s.text[earlier.Start:earlier.End] != s.text[m.Start:m.End] {
				s.marks = append(s.marks, Mark{DuplicateKey, m.Start, m.End})
			}
		}
		members[kept] = m
		kept++
	}
	return kept
}

func (s *Scanner) mark(kind MarkKind, start int) {
	s.marks = append(s.marks, Mark{kind, int32(start), int32(s.pos)})
	s.Limit(len(s.marks), MaxItems, "special values, such as secrets, in one field")
}

// Limit ends the scan with a LimitError if there are more of something than the most that is allowed.
func (s *Scanner) Limit(count, most int, of string) {
	if count > most && s.err == nil {
		s.err, s.pos = &LimitError{most, of}, len(s.text)
	}
}

// open enters the container at the scanner, and reports whether it has an item.
func (s *Scanner) open(closer byte) bool {
	s.depth++
	if s.depth > MaxDepth {
		s.fail(s.pos, fmt.Sprintf("nesting is deeper than %d levels", MaxDepth))
		return false
	}
	s.pos++
	if s.Peek() == closer {
		s.pos++
		s.depth--
		return false
	}
	return true
}

// next moves past an item's comma, or leaves the container and returns false.
func (s *Scanner) next(closer byte) bool {
	switch s.Peek() {
	case ',':
		s.pos++
		return true
	case closer:
		s.pos++
		s.depth--
	default:
		s.fail(s.pos, fmt.Sprintf("expected ',' or '%c'", closer))
	}
	return false
}

// key reads a key and its colon.
func (s *Scanner) key() string {
	if s.Peek() != '"' {
		s.fail(s.pos, "expected a key in double quotes (is there a comma too many?)")
		return ""
	}
	start := s.pos
	escaped := s.quoted()
	end := s.pos
	if s.Peek() != ':' {
		s.fail(s.pos, "expected ':' after the key")
		return ""
	}
	s.pos++
	if escaped {
		return Unquote(s.text[start:end])
	}
	return s.text[start+1 : end-1]
}

// fail records the first error and moves to the end. At the end of the text, the cause is always truncation.
func (s *Scanner) fail(offset int, cause string) {
	if s.err == nil {
		if strings.TrimLeft(s.text[offset:], Whitespace) == "" {
			cause = "the text ends in the middle of the document, so it is truncated"
		}
		s.err = syntaxError(s.text, offset, cause)
	}
	s.pos = len(s.text)
}

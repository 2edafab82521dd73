package snapshot

import (
	"errors"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
)

var (
	// ErrPartial is returned in place of a file that would pass for a whole state.
	ErrPartial = errors.New("this is only the start of a state, so it cannot be written as one")

	errNothingWhole = errors.New("not one of its resources is whole")
)

// Salvage is Parse for a file that may be cut short, or damaged from some place on. Of such a file it returns the
// entries before that place, as a Partial state.
func Salvage(data []byte) (*Snapshot, error) {
	s, err := Parse(data)
	if _, isPastLimit := errors.AsType[*jsonscan.LimitError](err); err == nil || isPastLimit {
		return s, err
	}
	text, err := jsonscan.DecodeStart(data)
	if err != nil {
		return nil, err
	}
	scanner, err := jsonscan.Open(text)
	if err != nil {
		return nil, err
	}
	cut := salvager{Scanner: scanner}
	cut.readObject("}")
	if cut.end == 0 {
		return nil, errNothingWhole
	}
	s, err = parseText(text[:cut.end]+cut.closers, LatestVersion, false, nil)
	if err != nil {
		return nil, err
	}
	s.Partial = true
	return s, nil
}

// A salvager finds where the last whole entry ends, and the brackets that are open there.
type salvager struct {
	*jsonscan.Scanner
	end     int
	closers string
}

func (s *salvager) readObject(closers string) {
	s.Object(func(key string) {
		switch {
		case s.Peek() == '{' && slices.Contains([]string{"checkpoint", "latest", "deployment"}, key):
			s.readObject("}" + closers)
		case s.Peek() == '[' && (key == "resources" || key == "pending_operations"):
			s.readEntries("]" + closers)
		default:
			s.Value()
		}
	})
}

func (s *salvager) readEntries(closers string) {
	s.Array(func(int) {
		if _, end := s.Value(); s.Err() == nil {
			s.end, s.closers = end, closers
		}
		s.TakeMarks()
	})
}

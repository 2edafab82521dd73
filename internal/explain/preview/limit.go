package preview

import (
	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
)

// mostItems bounds the runs, steps, events and messages of an input. A few bytes of text make one, and it takes
// hundreds in memory.
const mostItems = 1_000_000

var errTooManyItems error = &jsonscan.LimitError{Most: mostItems, Of: "steps, events and messages"}

// take counts one more item, and reports whether it is within the limit.
func (f *jsonFinder) take() bool {
	if f.items++; f.items > mostItems {
		f.err = errTooManyItems
	}
	return f.items <= mostItems
}

func (f *jsonFinder) takeElements(list property.Value) bool {
	for range list.Elements() {
		if !f.take() {
			return false
		}
	}
	return true
}

// items counts the run with its steps and messages.
func (r *textRun) items() int { return 1 + len(r.sightings) + len(r.messages.all) }

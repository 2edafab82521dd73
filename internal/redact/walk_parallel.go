package redact

import (
	"sync"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// smallestHalved is the size of a state from which a second goroutine pays.
const smallestHalved = 4 << 20

// A laterHalf is the entries from an offset on, which a second walker copies meanwhile.
type laterHalf struct {
	start int
	// walker waits for that one to finish.
	walker func() *walker
}

// rewriteState returns the copy of a state. It halves the work if the state has at least smallestHalved bytes.
func (r *redactor) rewriteState(s *snapshot.Snapshot, smallestHalved int) []byte {
	document := s.Document()
	first := r.newWalker(document.Raw, r.stateSignatures, 0)
	middle := len(s.Resources) / 2
	if len(document.Raw) >= smallestHalved && middle > 0 && s.Resources[middle].Entry.IsObject() {
		start := s.Resources[middle].Entry.Offset - document.Offset
		second := r.newWalker(document.Raw, r.stateSignatures, start)
		// The redactor's own memo is left to the walks within a string, which hold the lock.
		first.tokenMemo, second.tokenMemo = &tokenMemo{}, &tokenMemo{}
		first.shared = &sync.Mutex{}
		second.shared = first.shared
		first.ahead = &laterHalf{start, sync.OnceValue(second.entries)}
		go first.ahead.walker()
		defer first.ahead.walker()
	}
	return first.rewrite(place{role: envelope})
}

// entries copies the rest of an array of entries, and stops right after the last.
func (w *walker) entries() *walker {
	for {
		w.value(place{role: entry})
		end := w.Offset()
		if w.Peek() != ',' {
			w.put(end, end, "")
			return w
		}
		w.Skip(w.Offset() + 1)
	}
}

// takeLaterHalf reports whether the walker has reached what the second one copies. It then goes on after that.
func (w *walker) takeLaterHalf(at place) bool {
	if w.ahead == nil || w.ahead.start != w.Offset() || at != (place{role: entry}) {
		return false
	}
	second := w.ahead.walker()
	w.put(w.ahead.start, second.copied, jsonscan.String(second.out))
	w.Skip(second.copied)
	return true
}

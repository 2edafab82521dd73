package fleet

import (
	"sync"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/fleet/config"
)

// MostAlike is how many findings of one check and severity a state's result lists. Those that are ignored count apart.
// So whatever is left out has its like in the list, and a status or an exit code need not know of it.
const MostAlike = 100_000

// An omitter counts the findings past MostAlike, in place of keeping them. It is safe for concurrent use.
type omitter struct {
	rules config.Rules

	mu      sync.Mutex
	seen    map[findingKind]int
	omitted Summary
}

type findingKind struct {
	check     string
	severity  doctor.Severity
	isIgnored bool
}

func (o *omitter) keeps(f doctor.Finding) bool {
	kind := findingKind{f.Check, o.rules.Severity(f), o.rules.Ignores(f)}
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.seen[kind] < MostAlike {
		o.seen[kind]++
		return true
	}
	o.omitted.Omitted++
	if kind.isIgnored {
		o.omitted.Ignored++
	} else {
		o.omitted.count(kind.severity)
	}
	return false
}

package advice

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

// A ledger checks that the ways of a scenario run, between them, each command that its advice offers.
type ledger struct {
	sync.Mutex
	waysLeft        int
	offered, pasted map[string]bool
}

func newLedger(t *testing.T, ways int) *ledger {
	l := &ledger{waysLeft: ways, offered: map[string]bool{}, pasted: map[string]bool{}}
	t.Cleanup(func() {
		if l.waysLeft > 0 { // one has failed, or was not asked for
			return
		}
		for _, line := range slices.Sorted(maps.Keys(l.offered)) {
			if !l.pasted[line] {
				t.Errorf("no way runs %s", line)
			}
		}
	})
	return l
}

var (
	// random matches what differs between two runs of a scenario: generated names, IDs, times and digests.
	random = regexp.MustCompile(`[0-9a-f]{7}[0-9a-f-]*`)
	// acting matches the commands of Pulumi that prose can tell a user to run, up to their flags.
	acting = regexp.MustCompile(`^pulumi (up|refresh|preview|cancel|import|destroy|stack \w+|state (delete|un\w+))\b`)
)

func (l *ledger) add(u *User) {
	l.Lock()
	defer l.Unlock()
	key := func(line string) string {
		return random.ReplaceAllString(strings.ReplaceAll(line, u.Backend, "BACKEND"), "#")
	}
	offered := u.Advice.Commands()
	for _, line := range u.Answer.Lines().After("Next, ") {
		// These two change nothing, and what recover prints has tests of its own.
		onlyTells := strings.HasPrefix(line, "stack-doctor checks ") || strings.HasPrefix(line, "stack-doctor recover ")
		if u.scenario.Check != "" && !onlyTells {
			offered = append(offered, line)
		}
	}
	for _, line := range offered {
		l.offered[key(line)] = true
	}
	for _, quoted := range instructions(u.Advice).Quoted() {
		if command := acting.FindString(quoted); command != "" {
			l.offered[command] = true
		}
	}
	for _, line := range u.pasted {
		l.pasted[key(line)], l.pasted[acting.FindString(line)] = true, true
	}
	l.waysLeft--
}

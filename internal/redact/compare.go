package redact

import (
	"sync"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/change/guard"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// A scan waits for the findings of a state.
type scan func() []doctor.Finding

func beginScan(s *snapshot.Snapshot) scan {
	findings := sync.OnceValue(func() []doctor.Finding { return guard.Scan(s, doctor.Options{}) })
	go findings()
	return findings
}

// compare counts the findings of the original, and returns the checks whose findings the copy does not have alike:
// as many, as severe and at the same resources.
func (r *redactor) compare(original, redacted scan) (findings int, differing []string) {
	type finding struct {
		check, urn string
		severity   doctor.Severity
	}
	surplus := map[finding]int{}
	for _, f := range original() {
		surplus[finding{f.Check, r.standIn(place{role: urnText}, f.URN), f.Severity}]++
		findings++
	}
	for _, f := range redacted() {
		surplus[finding{f.Check, f.URN, f.Severity}]--
	}
	checks := set{}
	for f, count := range surplus {
		if count != 0 {
			checks[f.check] = true
		}
	}
	return findings, checks.sorted()
}

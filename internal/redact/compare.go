package redact

import (
	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/change/guard"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// compare counts the findings of the original, and returns the checks whose findings the copy does not have alike:
// as many, as severe and at the same resources.
func (r *redactor) compare(original, redacted *snapshot.Snapshot) (findings int, differing []string) {
	type finding struct {
		check, urn string
		severity   doctor.Severity
	}
	surplus := map[finding]int{}
	for _, f := range guard.Scan(original, doctor.Options{}) {
		surplus[finding{f.Check, r.standIn(place{role: urnText}, f.URN), f.Severity}]++
		findings++
	}
	for _, f := range guard.Scan(redacted, doctor.Options{}) {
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
